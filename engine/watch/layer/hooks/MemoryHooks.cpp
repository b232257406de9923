#include "engine/watch/layer/DeviceTimer.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/ReportedCall.h"

namespace umatscope {
namespace {

/// Numbers a new buffer or image, and reports one that was made from host memory as an upload.
template <auto Create, bool IsImage, class... Arguments>
cl_mem createMemory(Arguments... arguments) {
    const double startMs = threadMs();
    cl_mem memory = (driver().*Create)(arguments...);
    const double ms = threadMs() - startMs;
    if (memory == nullptr)
        return memory;
    const auto ask = [memory]<class Value>(cl_mem_info name, Value) {
        return queried<Value>(driver().clGetMemObjectInfo, memory, name);
    };
    TransferBegun upload{true, TransferBegun::Way::Creation, 0, ask(CL_MEM_SIZE, std::size_t{})};
    {
        const LockedObjects objects;
        upload.buffer = ++objects->memoryCount;
        objects->memory[memory] = {upload.buffer, upload.bytes, IsImage};
        objects->heldMemory.add(memory);
    }
    if ((ask(CL_MEM_FLAGS, cl_mem_flags{}) & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0 &&
        ask(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem{}) == nullptr && !ThreadClock::current().isPaused()) {
        CallStart start = identifyCaller(Deed::OtherTransfer);
        start.startMs = startMs;
        Reporter& reporter = Reporter::instance();
        reporter.send(reporter.begin(start, upload), CallReturned{ms});
    }
    return memory;
}

cl_int releaseMemory(cl_mem memory) {
    std::uint64_t freed = 0;
    if (const LockedObjects objects; objects->heldMemory.release(memory))
        freed = objects->memory[memory].number;
    if (freed != 0) {
        Reporter::instance().send(0, MemoryFreed{freed});
        DeviceTimer::instance().noteFreeing();
    }
    return driver().clReleaseMemObject(memory);
}

} // namespace

void hookMemory(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    replace(table.clRetainMemObject, retain<&Table::clRetainMemObject, &Objects::heldMemory>);
    replace(table.clReleaseMemObject, releaseMemory);
    replace(table.clCreateBuffer, createMemory<&Table::clCreateBuffer, false>);
    replace(table.clCreateBufferWithProperties, createMemory<&Table::clCreateBufferWithProperties, false>);
    replace(table.clCreateSubBuffer, createMemory<&Table::clCreateSubBuffer, false>);
    replace(table.clCreateImage, createMemory<&Table::clCreateImage, true>);
    replace(table.clCreateImageWithProperties, createMemory<&Table::clCreateImageWithProperties, true>);
    replace(table.clCreateImage2D, createMemory<&Table::clCreateImage2D, true>);
    replace(table.clCreateImage3D, createMemory<&Table::clCreateImage3D, true>);
}

} // namespace umatscope
