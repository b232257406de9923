#include "engine/ocl/MatPool.h"

#include "engine/ocl/Status.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <ranges>

namespace umatscope {

/// A buffer that the host can map. It keeps its own queue handle, since an Image may outlive the Device.
class MatPool::Slot {
public:
    Slot(const Device& device, const Shape& shape, cl_mem_flags flags)
        : m_queue(device.queue()), m_bytes(UMat::stepFor(shape) * shape.height),
          m_mat(device, shape, allocateBuffer(device, m_bytes, flags)) {}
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

std::shared_ptr<MatPool::Slot> MatPool::lend(Slots& slots, const Shape& shape, cl_mem_flags flags) const {
    // Two idle buffers serve a drag on the last step or on the one before it. A video's next frame needs one for each
    // step.
    const int mostIdle = shape.bytes() <= (32U << 20) ? 8 : 2;
    int idle = 0;
    // A library's caller can go back and forth between sizes, so there the latest buffers of other shapes stay too.
    std::int64_t roomForOthers = m_device.tenancy() == Tenancy::Library ? 128 << 20 : 0;
    for (std::shared_ptr<Slot>& slot : std::views::reverse(slots)) {
        if (slot->isLent())
            continue;
        const bool isAlike = slot->mat().shape() == shape;
        roomForOthers -= isAlike ? 0 : std::max<std::int64_t>(slot->bytes(), 4 << 20);
        if (isAlike ? ++idle > mostIdle : roomForOthers < 0)
            slot.reset();
    }
    std::erase(slots, nullptr);
    const auto found =
        std::ranges::find_if(slots, [&](const auto& slot) { return !slot->isLent() && slot->mat().shape() == shape; });
    const std::shared_ptr<Slot> slot =
        found != slots.end() ? *found : slots.emplace_back(std::make_shared<Slot>(m_device, shape, flags));
    slot->setLent(true);
    return {slot.get(), [slot](Slot*) { slot->setLent(false); }};
}

std::shared_ptr<UMat> MatPool::lease(const Shape& shape) {
    const std::shared_ptr<Slot> slot = lend(m_onDevice, shape, CL_MEM_READ_WRITE);
    slot->unmap();
    return {slot, &slot->mat()};
}

std::shared_ptr<UMat> MatPool::inPlace(const Image& image) const {
    constexpr std::size_t alignment = 128;
    constexpr std::size_t bytesWorthABuffer = 1 << 20;
    const Shape& shape = image.shape();
    const std::size_t bytes = image.step() * shape.height;
    if (!m_device.sharesHostMemory() || bytes < bytesWorthABuffer || bytes > m_device.info().maxAllocationBytes ||
        image.step() != UMat::stepFor(shape) || (image.step() != shape.rowBytes() && !image.isPinned()) ||
        std::bit_cast<std::uintptr_t>(image.rowData(0)) % alignment != 0)
        return nullptr;
    const Timed timed(m_device.recorder(), Event::Kind::Upload, "image");
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(m_device.context(), CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, bytes, Image(image).rowData(0),
                      &status);
    check(status, "lay a buffer over the image");
    // Queued kernels may still read the pixels.
    const auto release = [image, queue = m_device.queue()](const UMat* mat) {
        queue.finish();
        delete mat;
    };
    return {new UMat(m_device, shape, std::move(buffer)), release};
}

Image MatPool::toHost(const std::shared_ptr<UMat>& mat) {
    const Timed timed(m_device.recorder(), Event::Kind::Download, "image");
    if (m_device.sharesHostMemory()) {
        const auto slot = std::ranges::find(m_onDevice, mat.get(), [](const auto& held) { return &held->mat(); });
        return {mat->shape(), {mat, (*slot)->map(CL_MAP_READ)}, mat->step()};
    }
    Image image = pinned(mat->shape());
    check(
        m_device.queue().enqueueReadBuffer(mat->buffer(), CL_TRUE, 0, image.step() * image.height(), image.rowData(0)),
        "download the result");
    return image;
}

Image MatPool::pinned(const Shape& shape) {
    const std::shared_ptr<Slot> slot = lend(m_pinned, shape, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
    return Image(shape, {slot, slot->map(CL_MAP_WRITE_INVALIDATE_REGION)}, slot->mat().step()).pinned();
}

Image MatPool::queueRead(const cl::Buffer& buffer, std::size_t bytes) {
    Image memory = pinned(shapeFor(bytes));
    cl::Event event;
    check(m_device.queue().enqueueReadBuffer(buffer, CL_FALSE, 0, bytes, memory.rowData(0), nullptr, &event),
          "read a buffer");
    m_device.recorder().noteLastCommand([event] { check(event.wait(), "run the queued kernels"); });
    return memory;
}

Shape MatPool::shapeFor(std::size_t bytes) {
    constexpr int rowBytes = 1 << 16;
    const std::size_t rows = divideUp(bytes, rowBytes);
    return {rowBytes, static_cast<int>(rows <= 1024 ? std::bit_ceil(rows) : roundUp(rows, 256))};
}

void MatPool::release() {
    for (Slots* slots : {&m_onDevice, &m_pinned})
        std::erase_if(*slots, [](const auto& slot) { return !slot->isLent(); });
}

} // namespace umatscope
