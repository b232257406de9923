#include "engine/files/ImageWriter.h"

#include "engine/base/Text.h"
#include "engine/files/Png.h"
#include "engine/files/Pnm.h"
#include "engine/files/Tiff.h"

#include <fmt/core.h>

#include <algorithm>

namespace umatscope {
namespace {

using Writer = void (*)(const Image&, std::ostream&);

bool isUnsigned(Depth depth) {
    return depth == Depth::U8 || depth == Depth::U16;
}

Writer writerFor(const Shape& shape, const std::string& extension) {
    if (!isSavedFormat(extension))
        throw Error("the name must end in .png, .tif, .pgm or .ppm, which keep every value");
    if (extension.starts_with("tif"))
        return writeTiff;
    const std::string format = raised(extension);
    if (!isUnsigned(shape.depth))
        throw Error(fmt::format("{} cannot hold {} samples. Use TIFF (.tif)", format, name(shape.depth)));
    if (extension == "png")
        return writePng;
    const std::string fitting = shape.channels == 1 ? "pgm" : shape.channels == 3 ? "ppm" : "png";
    if (extension != fitting && (extension != "pnm" || fitting == "png")) {
        throw Error(fmt::format("{} cannot hold an image of {} channel{}. Use .{}", format, shape.channels,
                                shape.channels == 1 ? "" : "s", fitting));
    }
    return writePnm;
}

} // namespace

void writeImage(const Image& image, const Path& path) {
    saveAtomically(path, [&](std::ostream& output) { writerFor(image.shape(), extensionOf(path))(image, output); });
}

std::string extensionFor(Depth depth) {
    return isUnsigned(depth) ? "png" : "tif";
}

std::string extensionOf(const Path& path) {
    const std::string name = path.filename().string();
    const std::size_t dot = name.rfind('.');
    return dot == std::string::npos ? "" : lowered(name.substr(dot + 1));
}

bool isSavedFormat(std::string_view extension) {
    return std::ranges::count(std::array{"png", "tif", "tiff", "pgm", "ppm", "pnm"}, extension) > 0;
}

} // namespace umatscope
