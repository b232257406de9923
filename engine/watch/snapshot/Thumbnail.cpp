#include "engine/watch/snapshot/Thumbnail.h"

#include "engine/chain/Source.h"
#include "engine/ops/frame/HostFrame.h"

namespace umatscope {

Image thumbnailFrame(const CallPicture& picture, int side) {
    const Source source(imageOf(picture));
    const FrameGeometry geometry = FrameGeometry::ofWhole(source.image.shape(), side);
    PerPicture<Image> images;
    images[Picture::Original] = source.image;
    return hostFrame({{{Picture::Original, source.robustRange}, geometry.covered}}, geometry, images);
}

} // namespace umatscope
