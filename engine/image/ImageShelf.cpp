#include "engine/image/ImageShelf.h"
#include <algorithm>

namespace umatscope {

void ImageShelf::stock(const std::vector<Image>& images) {
    const std::scoped_lock lock(m_mutex);
    for (const Image& image : images)
        m_images.emplace_back(image, std::make_shared<std::atomic<bool>>());
}

Image ImageShelf::take(const Shape& shape) {
    const Image lent = lend(shape);
    return lent.empty() ? Image(shape) : lent;
}

Image ImageShelf::holding(const Image& image) {
    if (const std::scoped_lock lock(m_mutex);
        std::ranges::any_of(m_images, [&](const auto& held) { return held.first.rowData(0) == image.rowData(0); }))
        return image;
    Image lent = lend(image.shape());
    if (lent.empty())
        return image;
    copyPixels(image, lent);
    return lent;
}

/// Empty if none of that shape is free.
Image ImageShelf::lend(const Shape& shape) {
    const std::scoped_lock lock(m_mutex);
    for (auto& [image, isLent] : m_images) {
        if (image.shape() != shape || isLent->exchange(true))
            continue;
        Image lent(shape, {image.rowData(0), [kept = image, flag = isLent](std::byte*) { *flag = false; }},
                   image.step());
        return image.isPinned() ? lent.pinned() : lent;
    }
    return {};
}

} // namespace umatscope
