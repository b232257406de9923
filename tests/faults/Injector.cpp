// Preloaded into umatscope to make the system or the driver fail. UMATSCOPE_FAULT names the fault, and
// UMATSCOPE_FAULT_FOLDER limits the faults of `write` to the files in one folder.

#include <CL/cl.h>
#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace {

bool faultIs(std::string_view name) {
    const char* fault = std::getenv("UMATSCOPE_FAULT");
    return fault != nullptr && fault == name;
}

bool isInFaultyFolder(int file) {
    const char* folder = std::getenv("UMATSCOPE_FAULT_FOLDER");
    std::error_code ignored;
    return folder != nullptr &&
           std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(file), ignored).string().starts_with(folder);
}

template <class Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// Faults of one device out of several go to the one that PoCL calls "basic".
bool isBasic(cl_device_id device) {
    std::array<char, 256> name{};
    original<decltype(clGetDeviceInfo)>("clGetDeviceInfo")(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr);
    return std::string_view(name.data()).starts_with("basic");
}

bool isBasic(cl_command_queue queue) {
    cl_device_id device = nullptr;
    original<decltype(clGetCommandQueueInfo)>("clGetCommandQueueInfo")(queue, CL_QUEUE_DEVICE, sizeof(void*),
                                                                       static_cast<void*>(&device), nullptr);
    return isBasic(device);
}

bool isInFirstContext(cl_event event) {
    cl_context context = nullptr;
    original<decltype(clGetEventInfo)>("clGetEventInfo")(event, CL_EVENT_CONTEXT, sizeof(void*),
                                                         static_cast<void*>(&context), nullptr);
    static auto* const first = context;
    return context == first;
}

bool nameHolds(cl_kernel kernel, const char* part) {
    std::array<char, 256> name{};
    original<decltype(clGetKernelInfo)>("clGetKernelInfo")(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(),
                                                           nullptr);
    return std::strstr(name.data(), part) != nullptr;
}

/// With the fault "tells waits", a line on standard output stands for each wait other than for an upload.
void tellWait(bool waits) {
    if (waits && faultIs("tells waits"))
        std::fputs("the host waits\n", stdout);
}

bool isUpload(cl_event event) {
    cl_command_type type = 0;
    original<decltype(clGetEventInfo)>("clGetEventInfo")(event, CL_EVENT_COMMAND_TYPE, sizeof(type), &type, nullptr);
    return type == CL_COMMAND_WRITE_BUFFER || type == CL_COMMAND_WRITE_BUFFER_RECT;
}

constexpr std::size_t smallGroup = 16;

/// With the fault "slow driver", each call of the driver that does work seems to take an hour. No thread waits for it.
thread_local std::chrono::hours seemingDelay;

void seemSlow() {
    seemingDelay += std::chrono::hours(faultIs("slow driver") ? 1 : 0);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time_point(seconds(time.tv_sec) + nanoseconds(time.tv_nsec) + seemingDelay);
}

extern "C" cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t* origin,
                                           const size_t* hostOrigin, const size_t* region, size_t step, size_t slice,
                                           size_t hostStep, size_t hostSlice, const void* from, cl_uint waits,
                                           const cl_event* events, cl_event* event) {
    seemSlow();
    return original<decltype(clEnqueueWriteBufferRect)>("clEnqueueWriteBufferRect")(
        queue, buffer, blocks, origin, hostOrigin, region, step, slice, hostStep, hostSlice, from, waits, events,
        event);
}

extern "C" cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                                       size_t size, const void* from, cl_uint waits, const cl_event* events,
                                       cl_event* event) {
    seemSlow();
    return original<decltype(clEnqueueWriteBuffer)>("clEnqueueWriteBuffer")(queue, buffer, blocks, offset, size, from,
                                                                            waits, events, event);
}

extern "C" cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                                      void* to, cl_uint waits, const cl_event* events, cl_event* event) {
    seemSlow();
    tellWait(blocks != 0);
    return original<decltype(clEnqueueReadBuffer)>("clEnqueueReadBuffer")(queue, buffer, blocks, offset, size, to,
                                                                          waits, events, event);
}

extern "C" void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                                    size_t offset, size_t size, cl_uint waits, const cl_event* events, cl_event* event,
                                    cl_int* status) {
    seemSlow();
    tellWait(blocks != 0);
    return original<decltype(clEnqueueMapBuffer)>("clEnqueueMapBuffer")(queue, buffer, blocks, flags, offset, size,
                                                                        waits, events, event, status);
}

extern "C" ssize_t write(int file, const void* bytes, size_t count) {
    static auto* const real = original<decltype(write)>("write");
    if (!isInFaultyFolder(file))
        return real(file, bytes, count);
    if (faultIs("killed")) {
        real(file, bytes, count / 2);
        raise(SIGKILL);
    }
    errno = faultIs("full") ? ENOSPC : EROFS;
    return -1;
}

/// C++ streams write large blocks this way.
extern "C" ssize_t writev(int file, const iovec* parts, int count) {
    if (!isInFaultyFolder(file))
        return original<decltype(writev)>("writev")(file, parts, count);
    return write(file, parts[count - 1].iov_base, parts[count - 1].iov_len);
}

extern "C" cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* memory, cl_int* status) {
    if (!faultIs("allocation") || size < 100'000)
        return original<decltype(clCreateBuffer)>("clCreateBuffer")(context, flags, size, memory, status);
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
}

extern "C" cl_int clFinish(cl_command_queue queue) {
    tellWait(true);
    return original<decltype(clFinish)>("clFinish")(queue);
}

extern "C" cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    tellWait(!isUpload(*events));
    seemSlow();
    const cl_int status = original<decltype(clWaitForEvents)>("clWaitForEvents")(count, events);
    return faultIs("launch") || (faultIs("lost context") && isInFirstContext(*events)) ? CL_OUT_OF_RESOURCES : status;
}

extern "C" cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t size, void* value,
                                  size_t* written) {
    const cl_int status = original<decltype(clGetDeviceInfo)>("clGetDeviceInfo")(device, query, size, value, written);
    if (faultIs("small buffers") && query == CL_DEVICE_MAX_MEM_ALLOC_SIZE && value != nullptr && isBasic(device))
        *static_cast<cl_ulong*>(value) = 100'000;
    if (faultIs("old version") && query == CL_DEVICE_VERSION && value != nullptr && isBasic(device))
        std::ranges::copy(std::string_view("OpenCL 1.1"), static_cast<char*>(value));
    if (faultIs("no denormals") && query == CL_DEVICE_SINGLE_FP_CONFIG && value != nullptr)
        *static_cast<cl_device_fp_config*>(value) &= ~cl_device_fp_config{CL_FP_DENORM};
    if (faultIs("no fp64") && query == CL_DEVICE_EXTENSIONS && value != nullptr && status == CL_SUCCESS) {
        if (char* extension = std::strstr(static_cast<char*>(value), "cl_khr_fp64"))
            *extension = 'x';
    }
    return status;
}

extern "C" cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                                 void (*notify)(cl_program, void*), void* data) {
    seemSlow();
    if (faultIs("no compiler") && count > 0 && isBasic(*devices))
        return CL_BUILD_PROGRAM_FAILURE;
    return original<decltype(clBuildProgram)>("clBuildProgram")(program, count, devices, options, notify, data);
}

extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, const size_t* local, cl_uint waits,
                                         const cl_event* events, cl_event* event) {
    static auto* const real = original<decltype(clEnqueueNDRangeKernel)>("clEnqueueNDRangeKernel");
    seemSlow();
    if (faultIs("small groups") && local != nullptr && local[0] * local[1] > smallGroup)
        return CL_INVALID_WORK_GROUP_SIZE;
    if (faultIs("counts twice") && nameHolds(kernel, "histogram"))
        real(queue, kernel, dimensions, offset, global, local, waits, events, nullptr);
    if ((faultIs("idle") && isBasic(queue)) || (faultIs("idle when long") && global[1] > 65'535))
        return original<decltype(clEnqueueMarkerWithWaitList)>("clEnqueueMarkerWithWaitList")(queue, waits, events,
                                                                                              event);
    return real(queue, kernel, dimensions, offset, global, local, waits, events, event);
}

extern "C" cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query,
                                           size_t size, void* value, size_t* written) {
    const cl_int status = original<decltype(clGetKernelWorkGroupInfo)>("clGetKernelWorkGroupInfo")(
        kernel, device, query, size, value, written);
    if (faultIs("small groups") && query == CL_KERNEL_WORK_GROUP_SIZE && value != nullptr)
        *static_cast<std::size_t*>(value) = smallGroup;
    return status;
}

extern "C" cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info query, size_t size, void* value,
                                          size_t* written) {
    const cl_int status =
        original<decltype(clGetEventProfilingInfo)>("clGetEventProfilingInfo")(event, query, size, value, written);
    if (faultIs("constant clock") && value != nullptr)
        *static_cast<cl_ulong*>(value) = query - CL_PROFILING_COMMAND_QUEUED;
    return status;
}

extern "C" cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t size, void* value,
                                    size_t* written) {
    const cl_int status =
        original<decltype(clGetPlatformInfo)>("clGetPlatformInfo")(platform, query, size, value, written);
    if (faultIs("rusticl") && query == CL_PLATFORM_NAME && value != nullptr)
        std::strncpy(static_cast<char*>(value), "rusticl", size);
    return status;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
