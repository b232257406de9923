#pragma once

#include "engine/capture/Capture.h"
#include "engine/watch/layer/Driver.h"

#include <memory>
#include <span>

namespace umatscope {

/// The part of a buffer to copy: rows of so many bytes, `step` bytes apart.
struct BufferRows {
    std::size_t offset = 0;
    std::size_t rowBytes = 0;
    std::size_t rows = 1;
    std::size_t step = 0;
};

/// A copy that the device makes between the program's own commands. It costs the program little, and another thread
/// brings it to the host through a queue of its own.
class DeviceCopy {
public:
    /// `form` is null unless `memory` is an image. The result is null on failure.
    static std::unique_ptr<DeviceCopy> queue(cl_command_queue queue, cl_mem memory, const BufferRows& rows,
                                             const ImageForm* form, std::span<const cl_event> waitList);
    DeviceCopy() = default;
    DeviceCopy(const DeviceCopy&) = delete;
    DeviceCopy& operator=(const DeviceCopy&) = delete;
    ~DeviceCopy();

    bool isPending() const;
    /// For one thread at a time, once it is no longer pending.
    bool readInto(std::string& bytes) const;

private:
    cl_context m_context = nullptr;
    cl_device_id m_device = nullptr;
    cl_mem m_copy = nullptr;
    std::size_t m_bytes = 0;
    cl_event m_copied = nullptr;
};

} // namespace umatscope
