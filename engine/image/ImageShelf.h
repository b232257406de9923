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

private:
    std::mutex m_mutex;
    std::vector<std::pair<Image, std::shared_ptr<std::atomic<bool>>>> m_images;
};

} // namespace umatscope
