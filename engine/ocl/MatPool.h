#pragma once

#include "engine/ocl/UMat.h"

#include <memory>
#include <vector>

namespace umatscope {

/// Lends device images and brings them to the host, without allocating each time. A buffer is not lent again while
/// its lease or any Image of it lives, on any thread.
class MatPool {
public:
    explicit MatPool(const Device& device) : m_device(device) {}

    const Device& device() const { return m_device; }

    /// With unspecified pixels.
    std::shared_ptr<UMat> lease(const Shape& shape);

    /// A UMat over the image's own pixels, for reading. It is null unless a CPU device can use them where they lie.
    std::shared_ptr<UMat> inPlace(const Image& image) const;

    /// For a lease of this pool. A GPU's pixels are copied to pinned memory, and a CPU's are mapped where they lie.
    Image toHost(const std::shared_ptr<UMat>& mat);

    /// For a GPU: host memory that it reads and writes at the full speed of the bus, with unspecified pixels.
    Image pinned(const Shape& shape);
    /// Queues a copy of a buffer's first bytes into such memory. It has arrived once Recorder::settle has returned.
    Image queueRead(const cl::Buffer& buffer, std::size_t bytes);

    /// Rows without padding for at least so many bytes. There are few such shapes, so that sizes which follow a slider
    /// share their buffers.
    static Shape shapeFor(std::size_t bytes);

    /// Frees every buffer that is not lent.
    void release();

private:
    class Slot;
    using Slots = std::vector<std::shared_ptr<Slot>>;

    std::shared_ptr<Slot> lend(Slots& slots, const Shape& shape, cl_mem_flags flags) const;

    const Device& m_device;
    Slots m_onDevice;
    Slots m_pinned;
};

} // namespace umatscope
