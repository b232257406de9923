#pragma once

#include "engine/ocl/UMat.h"

#include <memory>

namespace umatscope {

/// Brings results to the host without allocating for each one. A GPU's result is copied to pinned memory, and a
/// CPU device's is mapped where it lies. A buffer is not written again while any Image of it lives, on any thread.
class ResultPool {
public:
    explicit ResultPool(const Device& device) : m_device(device), m_onDevice(device) {}

    /// The UMat that the next kernel should write.
    UMat& target(const Shape& shape);

    /// What was written to the last `target`.
    Image download();

    /// Frees every buffer that no Image holds.
    void release();

private:
    class Slot;

    const Device& m_device;
    UMat m_onDevice;
    std::vector<std::shared_ptr<Slot>> m_slots;
    std::shared_ptr<Slot> m_current;
};

} // namespace umatscope
