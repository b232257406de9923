#include "engine/batch/BatchOrder.h"

#include "engine/files/Folders.h"
#include "engine/files/ImageWriter.h"
#include "engine/files/video/Video.h"

namespace umatscope {

void BatchOrder::addInput(const Path& path) {
    const std::vector<std::string> names = imagesIn(path, takesVideos);
    // A folder without images stays, to fail as an input.
    (names.empty() ? images : folders).push_back(path);
    for (const std::string& name : names)
        images.push_back(path / name);
}

std::vector<Product> BatchOrder::products() const {
    std::vector all{Product::Result, Product::Labels, Product::Overlay};
    std::erase_if(all, [this](Product product) { return pathOf(product).empty(); });
    return all;
}

bool BatchOrder::hasFootage() const {
    return std::ranges::any_of(
        images, [](const Path& path) { return cameraNumberOf(path) || isVideoFile(path) || path == movingSample; });
}

bool BatchOrder::goesThrough(const Document& first) const {
    bool savesVideo = isSavedVideoFormat(format);
    bool savesOnePicture = false;
    for (const Path& path : {output, labels, overlay}) {
        savesVideo = savesVideo || isSavedVideoFormat(extensionOf(path));
        savesOnePicture = savesOnePicture || (isSavedFormat(extensionOf(path)) && !isTiffName(path));
    }
    if (first.decoded.isLive)
        return frames.value_or(INT_MAX) > 1 ? frames || !savesOnePicture : savesVideo;
    return savesVideo || (first.decoded.pages > 1 && (allPages || frames > 1 || (takesVideos && first.isFootage())));
}

} // namespace umatscope
