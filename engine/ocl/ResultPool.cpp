#include "engine/ocl/ResultPool.h"

#include "engine/ocl/Status.h"

#include <algorithm>
#include <atomic>

namespace umatscope {

/// A buffer that the host can map. It keeps its own queue handle, since an Image may outlive the Device.
class ResultPool::Slot {
public:
    Slot(const Device& device, const Shape& shape)
        : m_queue(device.queue()), m_bytes(UMat::stepFor(shape) * shape.height),
          m_mat(device, shape, allocateBuffer(device, m_bytes, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR)) {}
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;

    ~Slot() {
        unmap();
        m_queue.finish();
    }

    UMat& mat() { return m_mat; }
    std::size_t bytes() const { return m_bytes; }
    bool isLent() const { return m_lent; }
    void setLent(bool lent) { m_lent = lent; }

    std::byte* map(cl_map_flags flags) {
        if (m_mapped == nullptr) {
            cl_int status = CL_SUCCESS;
            m_mapped = m_queue.enqueueMapBuffer(m_mat.buffer(), CL_TRUE, flags, 0, m_bytes, nullptr, nullptr, &status);
            check(status, "map the result");
        }
        return static_cast<std::byte*>(m_mapped);
    }

    void unmap() {
        if (m_mapped != nullptr)
            m_queue.enqueueUnmapMemObject(m_mat.buffer(), m_mapped);
        m_mapped = nullptr;
    }

private:
    cl::CommandQueue m_queue;
    std::size_t m_bytes;
    UMat m_mat;
    void* m_mapped = nullptr;
    std::atomic<bool> m_lent = false;
};

UMat& ResultPool::target(const Shape& shape) {
    m_current.reset();
    std::erase_if(m_slots, [&](const auto& slot) { return !slot->isLent() && slot->mat().shape() != shape; });
    const auto idle = std::ranges::find_if(
        m_slots, [&](const auto& slot) { return !slot->isLent() && slot->mat().shape() == shape; });
    m_current = idle != m_slots.end() ? *idle : m_slots.emplace_back(std::make_shared<Slot>(m_device, shape));
    if (m_device.sharesHostMemory()) {
        m_current->unmap();
        return m_current->mat();
    }
    m_onDevice.create(shape);
    return m_onDevice;
}

Image ResultPool::download() {
    const std::shared_ptr<Slot> slot = std::move(m_current);
    const bool inPlace = m_device.sharesHostMemory();
    std::byte* pixels = slot->map(inPlace ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION);
    if (!inPlace)
        check(m_device.queue().enqueueReadBuffer(m_onDevice.buffer(), CL_TRUE, 0, slot->bytes(), pixels),
              "download the result");
    slot->setLent(true);
    return {slot->mat().shape(), {pixels, [slot](std::byte*) { slot->setLent(false); }}, slot->mat().step()};
}

void ResultPool::release() {
    m_current.reset();
    m_onDevice = UMat(m_device);
    std::erase_if(m_slots, [](const auto& slot) { return !slot->isLent(); });
}

} // namespace umatscope
