#include "engine/files/ImageWriter.h"

#include "engine/base/Text.h"
#include "engine/files/png/Png.h"
#include "engine/files/pnm/Pnm.h"
#include "engine/files/tiff/TiffWriter.h"

#include <fmt/format.h>

#include <algorithm>

namespace umatscope {
namespace {

using Writer = void (*)(const SavedPage&, std::ostream&);

void writeTiff(const SavedPage& page, std::ostream& output) {
    TiffWriter(output).add(page);
}

bool isUnsigned(Depth depth) {
    return depth == Depth::U8 || depth == Depth::U16;
}

Writer writerFor(const SavedPage& page, const std::string& extension) {
    const Shape& shape = page.image.shape();
    if (isSavedVideoFormat(extension))
        throw Error("a video is for all pages of a video or a stack. One page needs .png, .tif, .pgm, .ppm or .pbm");
    if (!isSavedFormat(extension))
        throw Error("the name must end in .png, .tif, .pgm, .ppm or .pbm, which keep every value. A video can also be "
                    "saved as .mkv or .mp4");
    if (extension.starts_with("tif"))
        return writeTiff;
    const std::string format = raised(extension);
    if (!isUnsigned(shape.depth))
        throw Error(fmt::format("{} cannot hold {} samples. Use TIFF (.tif)", format, name(shape.depth)));
    if (extension == "png")
        return writePng;
    if (page.isBilevel != (extension == "pbm") && extension != "pnm")
        throw Error(page.isBilevel ? format + " cannot hold 1 bit. Use .pbm, .png or .tif"
                                   : "PBM holds only a binary result of 1 bit");
    const std::string fitting = page.isBilevel        ? "pbm"
                                : shape.channels == 1 ? "pgm"
                                : shape.channels == 3 ? "ppm"
                                                      : "png";
    if (extension != fitting && (extension != "pnm" || fitting == "png")) {
        throw Error(fmt::format("{} cannot hold an image of {} channel{}. Use .{}", format, shape.channels,
                                shape.channels == 1 ? "" : "s", fitting));
    }
    return writePnm;
}

} // namespace

std::vector<std::string> lossesOf(const SavedPage& page, const std::string& extension) {
    const Metadata& metadata = page.metadata;
    const bool hasPlace = !metadata.place.empty();
    const bool isVideo = isSavedVideoFormat(extension);
    std::vector<std::string> lost{metadata.resolution && extension != "png" ? "the resolution" : "",
                                  hasPlace             ? "the place on Earth"
                                  : metadata.pixelSize ? "the pixel size"
                                                       : "",
                                  isVideo && metadata.steps.slices ? "the distance between slices" : "",
                                  metadata.noData           ? "the no-data value"
                                  : page.noDataMask.empty() ? ""
                                                            : "the mask of no-data",
                                  metadata.scale ? "the scale of the values" : ""};
    std::erase(lost, "");
    if (lost.empty() || extension.starts_with("tif"))
        return {};
    return {fmt::format("{} cannot hold {}. TIFF (.tif) can.", isVideo ? "A video" : raised(extension),
                        listText(lost, "or"))};
}

std::vector<std::string> writeImages(const std::vector<SavedPage>& pages, const std::vector<Path>& paths) {
    std::vector<std::string> notices;
    saveAtomically(paths, [&](std::size_t i, std::ostream& output) {
        writerFor(pages[i], extensionOf(paths[i]))(pages[i], output);
        std::ranges::move(lossesOf(pages[i], extensionOf(paths[i])), std::back_inserter(notices));
    });
    return notices;
}

std::vector<std::string> writeImage(const SavedPage& page, const Path& path) {
    return writeImages({page}, {path});
}

bool isTiffName(const Path& path) {
    return extensionOf(path) == "tif" || extensionOf(path) == "tiff";
}

std::string extensionFor(Depth depth) {
    return isUnsigned(depth) ? "png" : "tif";
}

std::string extensionOf(const Path& path) {
    const std::string name = path.filename().string();
    const std::size_t dot = name.rfind('.');
    return dot == std::string::npos ? "" : lowered(name.substr(dot + 1));
}

bool isSavedVideoFormat(std::string_view extension) {
    return extension == "mkv" || extension == "mp4";
}

bool isSavedFormat(std::string_view extension) {
    return std::ranges::count(std::array{"png", "tif", "tiff", "pgm", "ppm", "pbm", "pnm"}, extension) > 0;
}

} // namespace umatscope
