#include "engine/watch/layer/Capturing.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/Pictures.h"
#include "engine/watch/layer/ReplacementKernel.h"
#include "engine/watch/layer/ReportedCall.h"
#include "engine/watch/layer/StackWalk.h"
#include "engine/watch/layer/live/LiveLaunch.h"

namespace umatscope {
namespace {

using Kind = PassedArgument::Kind;

void note(cl_kernel kernel, cl_program program, std::string name) {
    const auto count = queried<cl_uint>(driver().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    LockedObjects()->kernels[kernel] = {program, std::move(name), std::vector<PassedArgument>(count)};
}

cl_kernel createKernel(cl_program program, const char* name, cl_int* status) {
    cl_kernel kernel = driver().clCreateKernel(program, name, status);
    if (kernel != nullptr)
        note(kernel, program, name);
    return kernel;
}

cl_int createKernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* wantedCount) {
    cl_uint ownCount = 0;
    cl_uint* count = wantedCount != nullptr ? wantedCount : &ownCount;
    const cl_int status = driver().clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < *count; ++i)
        note(kernels[i], program, queriedText(driver().clGetKernelInfo, kernels[i], CL_KERNEL_FUNCTION_NAME));
    return status;
}

cl_kernel cloneKernel(cl_kernel original, cl_int* status) {
    cl_kernel kernel = driver().clCloneKernel(original, status);
    const LockedObjects objects;
    if (kernel != nullptr)
        objects->kernels[kernel] = objects->kernels[original];
    return kernel;
}

PassedArgument argumentOf(const LockedObjects& objects, std::size_t size, const void* value) {
    if (value == nullptr)
        return {Kind::Local, size};
    PassedArgument argument{Kind::Scalar, 0, 0, std::string(static_cast<const char*>(value), size)};
    void* handle = nullptr;
    if (size != sizeof(handle))
        return argument;
    std::memcpy(static_cast<void*>(&handle), value, size);
    if (const auto known = objects->memory.find(static_cast<cl_mem>(handle)); known != objects->memory.end()) {
        argument.kind = known->second.isImage ? Kind::Image : Kind::Buffer;
        argument.size = known->second.bytes;
        argument.buffer = known->second.number;
    } else if (objects->samplers.contains(static_cast<cl_sampler>(handle))) {
        argument.kind = Kind::Sampler;
    }
    return argument;
}

void store(const LockedObjects& objects, cl_kernel kernel, cl_uint index, PassedArgument argument) {
    if (std::vector<PassedArgument>& arguments = objects->kernels[kernel].arguments; index < arguments.size())
        arguments[index] = std::move(argument);
}

cl_int setArgument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    const cl_int status = driver().clSetKernelArg(kernel, index, size, value);
    if (const LockedObjects objects; status == CL_SUCCESS)
        store(objects, kernel, index, argumentOf(objects, size, value));
    return status;
}

cl_int setSharedPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
    const cl_int status = driver().clSetKernelArgSVMPointer(kernel, index, pointer);
    if (status == CL_SUCCESS)
        store(LockedObjects(), kernel, index, {Kind::SharedPointer});
    return status;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
              const std::size_t* global, const std::size_t* local, cl_uint waitCount, const cl_event* waitList,
              cl_event* wanted) {
    KnownKernel known = LockedObjects()->kernels[kernel];
    LaunchBegun begun{.program = numberOf(known.program),
                      .kernel = std::move(known.name),
                      .range = {std::min(dimensions, 3U)},
                      .waitsForEvents = waitCount > 0,
                      .arguments = std::move(known.arguments)};
    for (const auto& [from, to] :
         {std::pair{global, &begun.range.global}, {local, &begun.range.local}, {offset, &begun.range.offset}}) {
        if (from != nullptr)
            std::copy_n(from, begun.range.dimensions, to->begin());
    }
    cl_program ownProgram = known.program;
    const ReplacementKernel replacementKernel(queue, known.program, begun);
    const std::span<const cl_event> awaited(waitList, waitList != nullptr ? waitCount : 0);
    std::optional<CallStart> start = ReportedCall::startOf(Deed::Launch);
    LiveLaunch live(queue, ownProgram, {kernel, replacementKernel.handle()}, begun, start ? &*start : nullptr, awaited);
    const std::unique_ptr<Capturing> capturing = Capturing::claim(begun.kernel);
    if (capturing)
        capturing->before(queue, known.program, begun, awaited);
    const ReportedCall call(std::move(start), begun);
    // A script gives its own images.
    const std::unique_ptr<Capturing> pictures =
        isCallInSnapshot() && !isInScriptCall() ? Capturing::forSnapshot() : nullptr;
    if (pictures)
        pictures->before(queue, known.program, begun, awaited);
    const cl_int status = call.enqueue(queue, false, wanted, [&](cl_event* event) {
        if (replacementKernel.launch(queue, awaited, event))
            return CL_SUCCESS;
        return driver().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waitCount, waitList,
                                               event);
    });
    if (status == CL_SUCCESS)
        live.note(wanted);
    if (pictures)
        pictures->after(status, {});
    if (capturing)
        capturing->after(status, callingFunction());
    return status;
}

cl_int launchTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount, const cl_event* waitList,
                  cl_event* wanted) {
    constexpr std::size_t one = 1;
    return launch(queue, kernel, 1, nullptr, &one, &one, waitCount, waitList, wanted);
}

template <auto Create, class... Arguments>
cl_sampler createSampler(Arguments... arguments) {
    cl_sampler sampler = (driver().*Create)(arguments...);
    if (const LockedObjects objects; sampler != nullptr) {
        objects->samplers.insert(sampler);
        // A buffer that is long gone may have had this handle.
        objects->memory.erase(reinterpret_cast<cl_mem>(sampler));
    }
    return sampler;
}

} // namespace

void hookKernels(cl_icd_dispatch& table) {
    replace(table.clCreateKernel, createKernel);
    replace(table.clCreateKernelsInProgram, createKernels);
    replace(table.clCloneKernel, cloneKernel);
    replace(table.clCreateSampler, createSampler<&cl_icd_dispatch::clCreateSampler>);
    replace(table.clCreateSamplerWithProperties, createSampler<&cl_icd_dispatch::clCreateSamplerWithProperties>);
    replace(table.clSetKernelArg, setArgument);
    replace(table.clSetKernelArgSVMPointer, setSharedPointer);
    replace(table.clEnqueueNDRangeKernel, launch);
    replace(table.clEnqueueTask, launchTask);
}

} // namespace umatscope
