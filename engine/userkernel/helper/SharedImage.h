#pragma once

#include "engine/base/Files.h"
#include "engine/image/Image.h"
#include "engine/platform/Memory.h"

#include <atomic>

namespace umatscope {

/// Pixels in memory that another process can map through a handle.
class SharedImage : public std::enable_shared_from_this<SharedImage> {
public:
    explicit SharedImage(const Shape& shape);

    const Handle& file() const { return m_file; }
    const Shape& shape() const { return m_pixels.shape(); }
    Image& pixels() { return m_pixels; }

    /// The pixels, marked as in use until the last copy of the result is gone.
    Image lend();
    bool isLent() const { return m_lent; }

private:
    Handle m_file;
    Image m_pixels;
    std::atomic<bool> m_lent = false;
};

/// Maps a SharedImage's file.
Image mapImage(const Handle& file, const Shape& shape, Access access);

/// Any bytes as a SharedImage, which has zeros after them, and such a file for reading.
std::shared_ptr<SharedImage> shareBytes(std::string_view bytes);
Image mapBytes(const Handle& file);

} // namespace umatscope
