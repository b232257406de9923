// Preloaded into umatscope to make the system or the driver fail. UMATSCOPE_FAULT names the fault, and
// UMATSCOPE_FAULT_FOLDER limits the faults of `write` to the files in one folder.

#include <CL/cl.h>
#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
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

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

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

extern "C" cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    const cl_int status = original<decltype(clWaitForEvents)>("clWaitForEvents")(count, events);
    return faultIs("launch") ? CL_OUT_OF_RESOURCES : status;
}

extern "C" cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t size, void* value,
                                  size_t* written) {
    const cl_int status = original<decltype(clGetDeviceInfo)>("clGetDeviceInfo")(device, query, size, value, written);
    if (faultIs("small buffers") && query == CL_DEVICE_MAX_MEM_ALLOC_SIZE && value != nullptr && isBasic(device))
        *static_cast<cl_ulong*>(value) = 100'000;
    if (faultIs("no fp64") && query == CL_DEVICE_EXTENSIONS && value != nullptr && status == CL_SUCCESS) {
        if (char* extension = std::strstr(static_cast<char*>(value), "cl_khr_fp64"))
            *extension = 'x';
    }
    return status;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
