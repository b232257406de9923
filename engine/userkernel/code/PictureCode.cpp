#include "engine/userkernel/code/PictureCode.h"

#include "engine/base/Text.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

std::string coloursOf(const PixelFormat& format) {
    return format.channels == 1 ? "GRAY"
                                : std::string(format.isBgr ? "BGR" : "RGB") + (format.channels == 4 ? "A" : "");
}

/// In `call`, $ stands for the picture so far and @ for the new one.
void apply(CppFunction& function, CodedPicture& picture, const std::string& call) {
    const std::string next = function.fresh("pixels");
    function.add(fmt::format("cv::UMat {};\n{};", next, replaced(replaced(call, "$", picture.mat), "@", next)));
    picture.mat = next;
}

CodedPicture interleaved(CppFunction& function, const std::vector<CodedPicture>& parts) {
    CodedPicture picture = parts.front();
    std::vector<std::string> planes(parts.size() > 1 ? parts.size() : 0);
    for (const CodedPicture& part : std::span(parts).first(planes.size()))
        planes.at(part.format.plane.value_or(0)) = part.mat;
    for (int plane = 0; picture.format.isPlanar && plane < picture.format.channels; ++plane)
        planes.push_back(fmt::format("$.rowRange({} * height, {} * height)", plane, plane + 1));
    if (planes.empty())
        return picture;
    apply(function, picture, fmt::format("cv::merge(std::vector<cv::UMat>{{{}}}, @)", join(planes, ", ")));
    picture.format = {picture.format.depth, static_cast<int>(planes.size()), false, picture.format.isBgr, {},
                      picture.format.range};
    return picture;
}

// NOLINTNEXTLINE(misc-no-recursion)
void recolour(CppFunction& function, CodedPicture& picture, const PixelFormat& wanted) {
    PixelFormat& format = picture.format;
    if (format.channels == 2 && wanted.channels != 2) {
        apply(function, picture, "cv::extractChannel($, @, 0)");
        format.channels = 1;
    } else if (wanted.channels == 2) {
        if (format.channels > 2)
            recolour(function, picture, {});
        if (format.channels != 2)
            apply(function, picture, "cv::merge(std::vector<cv::UMat>{$, cv::UMat::zeros($.size(), $.type())}, @)");
        return;
    }
    if (wanted.plane) {
        if (format.channels > 1)
            apply(function, picture,
                  fmt::format("cv::extractChannel($, @, {})", format.isBgr ? 2 - *wanted.plane : *wanted.plane));
        return;
    }
    if (coloursOf(format) == coloursOf(wanted))
        return;
    // cv::cvtColor knows only these depths.
    if (format.depth != Depth::U8 && format.depth != Depth::U16 && format.depth != Depth::F32) {
        apply(function, picture, "$.convertTo(@, CV_32F)");
        format.range = format.knownRange();
        format.depth = Depth::F32;
    }
    apply(function, picture, fmt::format("cv::cvtColor($, @, cv::COLOR_{}2{})", coloursOf(format), coloursOf(wanted)));
}

} // namespace

std::string reformatted(CppFunction& function, const std::vector<CodedPicture>& parts, const PixelFormat& wanted,
                        const std::string& border) {
    for (const CodedPicture& part : parts) {
        if (part.format.serves(wanted) && border.empty())
            return part.mat;
    }
    CodedPicture picture = interleaved(function, parts);
    recolour(function, picture, wanted);
    if (const auto [factor, summand] = picture.format.scaleTo(wanted); factor != 1 || summand != 0)
        apply(function, picture, fmt::format("$.convertTo(@, {}, {}, {})", matType(wanted.depth, 1), factor, summand));
    else if (picture.format.depth != wanted.depth)
        apply(function, picture, fmt::format("$.convertTo(@, {})", matType(wanted.depth, 1)));
    if (!border.empty())
        apply(function, picture,
              fmt::format("cv::copyMakeBorder($, @, {0}, {0}, {0}, {0}, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED)",
                          border));
    if (wanted.isPlanar)
        apply(
            function, picture,
            fmt::format(
                "@.create({0} * $.rows, $.cols, $.depth());\nfor (int plane_umat = 0; plane_umat < {0}; ++plane_umat)\n"
                "    cv::extractChannel($, @.rowRange(plane_umat * $.rows, (plane_umat + 1) * $.rows), plane_umat)",
                wanted.channels));
    return picture.mat;
}

} // namespace umatscope
