#include "engine/watch/live/Thumbnail.h"

#include "engine/chain/Source.h"
#include "engine/ops/frame/HostFrame.h"

namespace umatscope {

Image thumbnailFrame(const Source& source, int side) {
    const FrameGeometry geometry = FrameGeometry::ofWhole(source.image.shape(), side);
    PerPicture<Image> images;
    images[Picture::Original] = source.image;
    return hostFrame({{{Picture::Original, source.robustRange}, geometry.covered}}, geometry, images);
}

} // namespace umatscope
