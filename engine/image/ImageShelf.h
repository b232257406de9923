#pragma once

#include "engine/image/Image.h"

#include <atomic>
#include <mutex>

namespace umatscope {

/// Lends images that exist already, to any thread. One comes back when its last copy is gone.
class ImageShelf {
public:
    void stock(const std::vector<Image>& images);
    /// With unspecified pixels. It is a new one if none of that shape is free.
    Image take(const Shape& shape);
    /// The same pixels in one of the shelf's images. It is `image` itself if that is one, or if none is free.
    Image holding(const Image& image);

private:
    Image lend(const Shape& shape);

    std::mutex m_mutex;
    std::vector<std::pair<Image, std::shared_ptr<std::atomic<bool>>>> m_images;
};

} // namespace umatscope
