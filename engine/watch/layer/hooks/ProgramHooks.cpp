#include "engine/watch/layer/Building.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/ReportedCall.h"
#include "engine/watch/layer/Sources.h"

#include <utility>

namespace umatscope {
namespace {

using Notify = void (*)(cl_program, void*);

/// A longer source or log is not recorded, since it would take too much of the spool.
constexpr std::size_t longestText = Ring::capacity / 8;

template <auto Create, bool IsFromBinary, class... Arguments>
cl_program createProgram(Arguments... arguments) {
    const Stopwatch stopwatch;
    cl_program program = (driver().*Create)(arguments...);
    LockedObjects()->add(program, {IsFromBinary, stopwatch.ms()});
    LockedObjects()->heldPrograms.add(program);
    return program;
}

BuildBegun buildOf(cl_program program, const char* options) {
    BuildBegun build{LockedObjects()->programs[program].isFromBinary, options != nullptr ? options : ""};
    LockedObjects()->programs[program].options = build.options;
    if (program != nullptr && !build.isFromBinary)
        build.source = queriedText(driver().clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    if (build.source.size() > longestText)
        build.source.clear();
    return build;
}

cl_device_id firstDevice(cl_program program) {
    std::vector<cl_device_id> devices(queried<cl_uint>(driver().clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES));
    driver().clGetProgramInfo(program, CL_PROGRAM_DEVICES, devices.size() * sizeof(cl_device_id),
                              static_cast<void*>(devices.data()), nullptr);
    return devices.empty() ? nullptr : devices.front();
}

cl_int ended(const ReportedCall& call, cl_int status, cl_program program, const cl_device_id* devices) {
    const double ms = call.ms();
    BuildEnded build{numberOf(program), std::exchange(LockedObjects()->programs[program].creationMs, 0)};
    if (program != nullptr && status != CL_INVALID_PROGRAM && status != CL_INVALID_DEVICE &&
        status != CL_INVALID_VALUE) {
        cl_device_id device = devices != nullptr ? *devices : firstDevice(program);
        build.device = queriedText(driver().clGetDeviceInfo, device, CL_DEVICE_NAME);
        build.log =
            queriedText(driver().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG).substr(0, longestText);
    }
    build.heldPrograms = LockedObjects()->heldPrograms.held();
    call.add(build);
    call.add(CallReturned{ms, status});
    return status;
}

cl_int buildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options, Notify notify,
                    void* data) {
    const ReportedCall call(Deed::Build, buildOf(program, options));
    return ended(call, driver().clBuildProgram(program, count, devices, options, notify, data), program, devices);
}

cl_int compileProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      cl_uint headerCount, const cl_program* headers, const char** names, Notify notify, void* data) {
    const ReportedCall call(Deed::Build, buildOf(program, options));
    const cl_int status =
        driver().clCompileProgram(program, count, devices, options, headerCount, headers, names, notify, data);
    if (status == CL_SUCCESS) {
        std::string source = withHeaders(program, {headers, headerCount}, names);
        LockedObjects()->programs[program].joinedSource = std::move(source);
    }
    return ended(call, status, program, devices);
}

cl_program linkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                       cl_uint partCount, const cl_program* parts, Notify notify, void* data, cl_int* wantedStatus) {
    const ReportedCall call(Deed::Build, BuildBegun{false, options != nullptr ? options : ""});
    StatusPlace status(wantedStatus);
    cl_program program =
        driver().clLinkProgram(context, count, devices, options, partCount, parts, notify, data, status.get());
    KnownProgram linked = program != nullptr ? linkedFrom({parts, partCount}) : KnownProgram();
    LockedObjects()->add(program, std::move(linked));
    ended(call, *status.get(), program, devices);
    return program;
}

cl_int getProgramInfo(cl_program program, cl_program_info name, std::size_t room, void* out, std::size_t* size) {
    if (name != CL_PROGRAM_BINARY_SIZES && name != CL_PROGRAM_BINARIES)
        return driver().clGetProgramInfo(program, name, room, out, size);
    const double startMs = threadMs();
    Reporter::instance().send(0, BinaryQueried{numberOf(program), false, startMs});
    const cl_int status = driver().clGetProgramInfo(program, name, room, out, size);
    Reporter::instance().send(0, BinaryQueried{numberOf(program), true, startMs, threadMs() - startMs});
    return status;
}

} // namespace

cl_program buildAside(cl_command_queue queue, const std::string& source, const std::string& options,
                      const std::function<std::string(cl_program)>& objection, std::string& problem) {
    auto* device = queried<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    const char* text = source.c_str();
    cl_program program = driver().clCreateProgramWithSource(
        queried<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), 1, &text, nullptr, nullptr);
    LockedObjects()->add(program, {.options = options});
    std::optional<ReportedCall> call;
    if (objection)
        call.emplace(Deed::Build, buildOf(program, options.c_str()));
    cl_int status =
        driver().clBuildProgram(program, 1, &device, (options + " -cl-kernel-arg-info").c_str(), nullptr, nullptr);
    if (status != CL_SUCCESS)
        problem =
            "it does not build:\n" +
            queriedText(driver().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG).substr(0, longestText);
    else if (objection)
        problem = objection(program);
    if (status == CL_SUCCESS && objection && !problem.empty())
        status = CL_INVALID_KERNEL_ARGS;
    if (call)
        ended(*call, status, program, &device);
    if (status == CL_SUCCESS)
        return program;
    driver().clReleaseProgram(program);
    return nullptr;
}

void hookPrograms(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    replace(table.clRetainProgram, retain<&Table::clRetainProgram, &Objects::heldPrograms>);
    replace(table.clReleaseProgram, release<&Table::clReleaseProgram, &Objects::heldPrograms>);
    replace(table.clCreateProgramWithSource, createProgram<&Table::clCreateProgramWithSource, false>);
    replace(table.clCreateProgramWithIL, createProgram<&Table::clCreateProgramWithIL, false>);
    replace(table.clCreateProgramWithBinary, createProgram<&Table::clCreateProgramWithBinary, true>);
    replace(table.clBuildProgram, buildProgram);
    replace(table.clCompileProgram, compileProgram);
    replace(table.clLinkProgram, linkProgram);
    replace(table.clGetProgramInfo, getProgramInfo);
}

} // namespace umatscope
