#include "engine/ocl/Status.h"

#include "engine/platform/Error.h"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace umatscope {

std::string statusName(int status) {
#define UMATSCOPE_STATUS(code)                                                                                         \
    case code:                                                                                                         \
        return #code
    switch (status) {
        UMATSCOPE_STATUS(CL_DEVICE_NOT_FOUND);
        UMATSCOPE_STATUS(CL_DEVICE_NOT_AVAILABLE);
        UMATSCOPE_STATUS(CL_COMPILER_NOT_AVAILABLE);
        UMATSCOPE_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        UMATSCOPE_STATUS(CL_OUT_OF_RESOURCES);
        UMATSCOPE_STATUS(CL_OUT_OF_HOST_MEMORY);
        UMATSCOPE_STATUS(CL_BUILD_PROGRAM_FAILURE);
        UMATSCOPE_STATUS(CL_MAP_FAILURE);
        UMATSCOPE_STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET);
        UMATSCOPE_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        UMATSCOPE_STATUS(CL_INVALID_VALUE);
        UMATSCOPE_STATUS(CL_INVALID_PLATFORM);
        UMATSCOPE_STATUS(CL_INVALID_DEVICE);
        UMATSCOPE_STATUS(CL_INVALID_CONTEXT);
        UMATSCOPE_STATUS(CL_INVALID_COMMAND_QUEUE);
        UMATSCOPE_STATUS(CL_INVALID_MEM_OBJECT);
        UMATSCOPE_STATUS(CL_INVALID_BINARY);
        UMATSCOPE_STATUS(CL_INVALID_BUILD_OPTIONS);
        UMATSCOPE_STATUS(CL_INVALID_PROGRAM);
        UMATSCOPE_STATUS(CL_INVALID_PROGRAM_EXECUTABLE);
        UMATSCOPE_STATUS(CL_INVALID_KERNEL_NAME);
        UMATSCOPE_STATUS(CL_INVALID_KERNEL);
        UMATSCOPE_STATUS(CL_INVALID_ARG_INDEX);
        UMATSCOPE_STATUS(CL_INVALID_ARG_VALUE);
        UMATSCOPE_STATUS(CL_INVALID_ARG_SIZE);
        UMATSCOPE_STATUS(CL_INVALID_KERNEL_ARGS);
        UMATSCOPE_STATUS(CL_INVALID_WORK_GROUP_SIZE);
        UMATSCOPE_STATUS(CL_INVALID_WORK_ITEM_SIZE);
        UMATSCOPE_STATUS(CL_INVALID_OPERATION);
        UMATSCOPE_STATUS(CL_INVALID_BUFFER_SIZE);
        UMATSCOPE_STATUS(CL_INVALID_GLOBAL_WORK_SIZE);
        UMATSCOPE_STATUS(CL_PLATFORM_NOT_FOUND_KHR);
    default:
        return fmt::format("OpenCL status {}", status);
    }
#undef UMATSCOPE_STATUS
}

bool meansLostContext(std::string_view status) {
    constexpr int nvidiasFault = -9999;
    return std::ranges::any_of(std::array{CL_OUT_OF_RESOURCES, CL_INVALID_COMMAND_QUEUE, CL_INVALID_CONTEXT,
                                          CL_DEVICE_NOT_AVAILABLE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                                          nvidiasFault},
                               [&](int code) { return statusName(code) == status; });
}

void check(int status, std::string_view action) {
    if (status != CL_SUCCESS)
        throw Error(fmt::format("cannot {}: {}", action, statusName(status)), {.status = statusName(status)});
}

} // namespace umatscope
