#include "engine/watch/layer/live/DeviceCopy.h"

#include "engine/watch/layer/Objects.h"

namespace umatscope {
namespace {

/// A new buffer is slow to fill on a GPU, so a few are kept for the next frame.
cl_mem spareOrNew(cl_context context, std::size_t bytes) {
    {
        const LockedObjects objects;
        std::vector<SpareBuffer>& spares = objects->spareBuffers;
        const auto spare = std::ranges::find_if(
            spares, [&](const SpareBuffer& each) { return each.context == context && each.bytes == bytes; });
        if (spare != spares.end()) {
            cl_mem memory = spare->memory;
            spares.erase(spare);
            return memory;
        }
    }
    return driver().clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
}

void keepAsSpare(const SpareBuffer& buffer) {
    constexpr std::size_t mostSpareBytes = std::size_t{64} << 20;
    constexpr std::size_t mostSpares = 16;
    std::vector<cl_mem> dropped;
    {
        const LockedObjects objects;
        std::vector<SpareBuffer>& spares = objects->spareBuffers;
        spares.insert(spares.begin(), buffer);
        std::size_t bytes = 0;
        std::size_t count = 0;
        std::erase_if(spares, [&](const SpareBuffer& each) {
            bytes += each.bytes;
            const bool isDropped = bytes > mostSpareBytes || ++count > mostSpares;
            if (isDropped)
                dropped.push_back(each.memory);
            return isDropped;
        });
    }
    std::ranges::for_each(dropped, driver().clReleaseMemObject);
}

/// Reads buffers through a queue of its own. A GPU's driver holds up the program's calls while it fills ordinary
/// memory, so there the bytes come through pinned memory.
class Downloader {
public:
    Downloader(cl_context context, cl_device_id device)
        : m_context(context), m_device(device), m_queue(driver().clCreateCommandQueue(context, device, 0, nullptr)) {
        if (m_queue == nullptr ||
            (queried<cl_device_type>(driver().clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) == 0)
            return;
        m_staging = driver().clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, pinnedBytes, nullptr, nullptr);
        if (m_staging != nullptr)
            m_pinned = static_cast<char*>(driver().clEnqueueMapBuffer(
                m_queue, m_staging, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, pinnedBytes, 0, nullptr, nullptr, nullptr));
    }

    Downloader(const Downloader&) = delete;
    Downloader& operator=(const Downloader&) = delete;

    ~Downloader() {
        if (m_pinned != nullptr)
            driver().clEnqueueUnmapMemObject(m_queue, m_staging, m_pinned, 0, nullptr, nullptr);
        if (m_staging != nullptr)
            driver().clReleaseMemObject(m_staging);
        if (m_queue != nullptr)
            driver().clReleaseCommandQueue(m_queue);
    }

    bool serves(cl_context context, cl_device_id device) const { return context == m_context && device == m_device; }

    bool read(cl_mem memory, cl_event after, std::string& bytes) const {
        if (m_pinned == nullptr)
            return m_queue != nullptr && driver().clEnqueueReadBuffer(m_queue, memory, CL_TRUE, 0, bytes.size(),
                                                                      bytes.data(), 1, &after, nullptr) == CL_SUCCESS;
        for (std::size_t offset = 0; offset < bytes.size(); offset += pinnedBytes) {
            const std::size_t count = std::min(pinnedBytes, bytes.size() - offset);
            if (driver().clEnqueueReadBuffer(m_queue, memory, CL_TRUE, offset, count, m_pinned, 1, &after, nullptr) !=
                CL_SUCCESS)
                return false;
            std::copy_n(m_pinned, count, bytes.data() + offset);
        }
        return true;
    }

private:
    static constexpr std::size_t pinnedBytes = std::size_t{8} << 20;

    cl_context m_context;
    cl_device_id m_device;
    cl_command_queue m_queue;
    cl_mem m_staging = nullptr;
    char* m_pinned = nullptr;
};

} // namespace

std::unique_ptr<DeviceCopy> DeviceCopy::queue(cl_command_queue queue, cl_mem memory, const BufferRows& rows,
                                              const ImageForm* form, std::span<const cl_event> waitList) {
    auto copy = std::make_unique<DeviceCopy>();
    copy->m_context = queried<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    copy->m_device = queried<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    copy->m_bytes = rows.rowBytes * rows.rows;
    copy->m_copy = spareOrNew(copy->m_context, copy->m_bytes);
    if (copy->m_copy == nullptr)
        return nullptr;
    const bool isOutOfOrder =
        (queried<cl_command_queue_properties>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    // A barrier could hold the program's own commands behind one that waits for them.
    if (isOutOfOrder && waitList.empty())
        return nullptr;
    using Triple = std::array<std::size_t, 3>;
    const auto waits = static_cast<cl_uint>(waitList.size());
    const cl_event* events = waitList.empty() ? nullptr : waitList.data();
    const cl_int status =
        form != nullptr
            ? driver().clEnqueueCopyImageToBuffer(queue, memory, copy->m_copy, Triple{}.data(),
                                                  Triple{form->region[0], form->region[1], form->region[2]}.data(), 0,
                                                  waits, events, &copy->m_copied)
        : rows.rows == 1 || rows.step == rows.rowBytes
            ? driver().clEnqueueCopyBuffer(queue, memory, copy->m_copy, rows.offset, 0, copy->m_bytes, waits, events,
                                           &copy->m_copied)
            : driver().clEnqueueCopyBufferRect(queue, memory, copy->m_copy, Triple{rows.offset, 0, 0}.data(),
                                               Triple{}.data(), Triple{rows.rowBytes, rows.rows, 1}.data(), rows.step,
                                               0, rows.rowBytes, 0, waits, events, &copy->m_copied);
    driver().clFlush(queue);
    return status == CL_SUCCESS ? std::move(copy) : nullptr;
}

DeviceCopy::~DeviceCopy() {
    if (m_copy != nullptr && isPending())
        driver().clReleaseMemObject(m_copy);
    else if (m_copy != nullptr)
        keepAsSpare({m_context, m_copy, m_bytes});
    if (m_copied != nullptr)
        driver().clReleaseEvent(m_copied);
}

bool DeviceCopy::isPending() const {
    return m_copied != nullptr &&
           queried<cl_int>(driver().clGetEventInfo, m_copied, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE;
}

bool DeviceCopy::readInto(std::string& bytes) const {
    // Never destroyed, since the driver may be gone by then.
    static auto& downloader = *new std::optional<Downloader>;
    if (!downloader || !downloader->serves(m_context, m_device))
        downloader.emplace(m_context, m_device);
    bytes.resize(m_bytes);
    return downloader->read(m_copy, m_copied, bytes);
}

} // namespace umatscope
