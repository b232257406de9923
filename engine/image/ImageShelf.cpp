#include "engine/image/ImageShelf.h"

namespace umatscope {

void ImageShelf::stock(const std::vector<Image>& images) {
    const std::scoped_lock lock(m_mutex);
    for (const Image& image : images)
        m_images.emplace_back(image, std::make_shared<std::atomic<bool>>());
}

Image ImageShelf::take(const Shape& shape) {
    const std::scoped_lock lock(m_mutex);
    for (auto& [image, isLent] : m_images) {
        if (image.shape() == shape && !isLent->exchange(true))
            return {
                shape, {image.rowData(0), [kept = image, flag = isLent](std::byte*) { *flag = false; }}, image.step()};
    }
    return Image(shape);
}

} // namespace umatscope
