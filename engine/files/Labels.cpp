#include "engine/files/Labels.h"

#include "engine/files/ImageWriter.h"
#include "engine/image/Channel.h"
#include "engine/platform/Error.h"

namespace umatscope {

Image labelsIn(const Decoded& decoded, const Path& path) {
    if (extensionOf(path) == "jpg" || extensionOf(path) == "jpeg")
        throw Error(path.string() +
                    " cannot serve as a mask or as labels, since JPEG alters values. Threshold it, and save it as PNG");
    Image colours = selectChannel(decoded.image, Channel::All);
    for (int y = 0; y < decoded.indices.height(); ++y) {
        for (int x = 0; x < decoded.indices.width(); ++x) {
            if (decoded.indices.at(x, y) != 0 && colours.at(x, y) == 0 && std::ranges::max(colours.pixel(x, y)) == 0)
                return colours;
        }
    }
    return decoded.indices.empty() ? colours : oneChannel(decoded.indices, 0);
}

} // namespace umatscope
