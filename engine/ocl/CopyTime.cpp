#include "engine/ocl/CopyTime.h"

#include "engine/base/Statistics.h"
#include "engine/ocl/Kernel.h"
#include "engine/ocl/Status.h"
#include "engine/ocl/UMat.h"

namespace umatscope {

double timeCopy(const Device& device, std::size_t bytes) {
    const std::array buffers{allocateBuffer(device, bytes), allocateBuffer(device, bytes)};
    // Memory that was never written may not exist yet.
    for (const cl::Buffer& buffer : buffers)
        check(device.queue().enqueueFillBuffer(buffer, cl_uchar{1}, 0, bytes), "fill a buffer");
    return medianOf([&] {
        cl::Event event;
        const Stopwatch stopwatch;
        check(device.queue().enqueueCopyBuffer(buffers[0], buffers[1], 0, 0, bytes, nullptr, &event), "copy a buffer");
        check(event.wait(), "copy a buffer");
        return deviceMs(device.info(), event, stopwatch.ms());
    });
}

} // namespace umatscope
