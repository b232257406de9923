#include "engine/ocl/Device.h"

#include "engine/ocl/DriverAdvice.h"
#include "engine/ocl/Staging.h"
#include "engine/ocl/Status.h"
#include "engine/platform/Error.h"

namespace umatscope {
namespace {

DeviceKind kindOf(cl_device_type type) {
    if ((type & CL_DEVICE_TYPE_GPU) != 0)
        return DeviceKind::Gpu;
    return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceKind::Cpu : DeviceKind::Other;
}

std::array<int, 7> preferredWidths(const cl::Device& device) {
    const auto width = [&](cl_device_info query) {
        cl_uint value = 1;
        device.getInfo(query, &value);
        return static_cast<int>(value);
    };
    const int chars = width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR);
    const int shorts = width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT);
    return {chars,
            chars,
            shorts,
            shorts,
            width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT),
            width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT),
            width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE)};
}

DeviceInfo describe(const cl::Device& device) {
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    return {.name = device.getInfo<CL_DEVICE_NAME>(),
            .kind = kindOf(device.getInfo<CL_DEVICE_TYPE>()),
            .platform = platform.getInfo<CL_PLATFORM_NAME>(),
            .platformVersion = platform.getInfo<CL_PLATFORM_VERSION>(),
            .version = device.getInfo<CL_DEVICE_VERSION>(),
            .driver = device.getInfo<CL_DRIVER_VERSION>(),
            .hasFp64 = device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp64") != std::string::npos,
            .computeUnits = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
            .memoryBytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
            .maxAllocationBytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
            .maxWorkGroupSize = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
            .vendor = device.getInfo<CL_DEVICE_VENDOR>(),
            .preferredVectorWidths = preferredWidths(device),
            .flushesDenormals = (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) == 0,
            .localMemoryBytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()};
}

bool isTooOld(const cl::Device& device) {
    const std::string version = device.getInfo<CL_DEVICE_VERSION>();
    return version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1");
}

bool isUsable(const cl::Device& device) {
    return device.getInfo<CL_DEVICE_AVAILABLE>() != CL_FALSE &&
           device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != CL_FALSE;
}

} // namespace

void Device::setKind(std::optional<DeviceKind> treatAs) {
    m_info.kind = treatAs.value_or(m_info.kind);
    m_hasOwnMemory =
        m_info.kind == DeviceKind::Gpu && (treatAs || m_handle.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_FALSE);
}

Device::Device(const cl::CommandQueue& queue, Recorder& recorder, std::optional<DeviceKind> treatAs)
    : m_info(describe(queue.getInfo<CL_QUEUE_DEVICE>())), m_recorder(&recorder),
      m_handle(queue.getInfo<CL_QUEUE_DEVICE>()), m_context(queue.getInfo<CL_QUEUE_CONTEXT>()) {
    setKind(treatAs);
    changeQueue(queue);
}

void Device::changeQueue(const cl::CommandQueue& queue) {
    if (queue() == m_queue())
        return;
    if ((queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
        throw Error("the image's OpenCL queue runs out of order. Give one that keeps its order");
    if (m_queue() != nullptr)
        check(m_queue.finish(), "finish the earlier queue");
    m_queue = queue;
}

Device::Device(const cl::Device& handle, Recorder& recorder, std::optional<DeviceKind> treatAs, Tenancy tenancy)
    : m_info(describe(handle)), m_recorder(&recorder), m_handle(handle), m_tenancy(tenancy) {
    setKind(treatAs);
    cl_int status = CL_SUCCESS;
    m_context = cl::Context(handle, nullptr, nullptr, nullptr, &status);
    check(status, "open " + m_info.name);
    m_queue = cl::CommandQueue(m_context, handle, isProfiling() ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    check(status, "create a queue on " + m_info.name);
}

const cl::CommandQueue& Device::uploadQueue() const {
    cl_int status = CL_SUCCESS;
    if (m_uploadQueue() == nullptr)
        m_uploadQueue = cl::CommandQueue(m_context, m_handle, 0, &status);
    check(status, "create a queue on " + m_info.name);
    return m_uploadQueue;
}

Staging& Device::staging() const {
    if (!m_staging)
        m_staging = std::make_shared<Staging>(*this);
    return *m_staging;
}

Discovery discoverDevices() {
    Discovery found;
    DriverSurvey survey;
    found.list.advice = lackOfAddressSpace(DriverWork::Start);
    if (!found.list.advice.empty()) {
        found.list.devices.emplace_back();
        return found;
    }
    // A failed query leaves its list empty, and the advice then names the cause.
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        survey.platforms.push_back(platform.getInfo<CL_PLATFORM_NAME>());
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            if (isTooOld(device))
                survey.oldDevices.push_back(device.getInfo<CL_DEVICE_NAME>());
            if (isTooOld(device) || !isUsable(device))
                continue;
            found.handles.push_back(device);
            found.list.devices.push_back(describe(device));
            survey.hasDevice = true;
            survey.hasGpu = survey.hasGpu || found.list.devices.back().kind == DeviceKind::Gpu;
        }
    }
    found.list.devices.emplace_back();
    found.list.advice = driverAdvice(survey);
    return found;
}

} // namespace umatscope
