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
    static std::tuple<cl_context, cl_device_id, cl_command_queue> own;
    auto& [context, device, queue] = own;
    if (context != m_context || device != m_device) {
        if (queue != nullptr)
            driver().clReleaseCommandQueue(queue);
        own = {m_context, m_device, driver().clCreateCommandQueue(m_context, m_device, 0, nullptr)};
    }
    bytes.resize(m_bytes);
    return queue != nullptr && driver().clEnqueueReadBuffer(queue, m_copy, CL_TRUE, 0, m_bytes, bytes.data(), 1,
                                                            &m_copied, nullptr) == CL_SUCCESS;
}

} // namespace umatscope
