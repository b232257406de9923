#include "engine/ocl/Program.h"

#include "engine/base/Text.h"
#include "engine/ocl/DriverAdvice.h"
#include "engine/ocl/Status.h"
#include "engine/platform/Error.h"

namespace umatscope {

Program::Program(const Device& device, cl::Program handle, const std::string& options, const std::string& flags)
    : m_device(&device), m_handle(std::move(handle)) {
    const cl_int status = m_handle.build(std::vector{device.handle()}, (options + flags).c_str());
    m_buildLog = m_handle.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle());
    m_buildLog.erase(m_buildLog.find_last_not_of(" \n") + 1);
    if (status != CL_SUCCESS)
        throw Error("the kernel does not build: " + statusName(status),
                    {statusName(status), options, m_buildLog, true});
}

Program Program::compile(const Device& device, std::string_view source, const std::string& options,
                         const std::string& flags) {
    if (const std::string lack = lackOfAddressSpace(DriverWork::Compile); !lack.empty())
        throw Error(lack.substr(0, lack.size() - 1), {.needsOtherDevice = true});
    cl_int status = CL_SUCCESS;
    cl::Program handle(device.context(), std::string(source), false, &status);
    check(status, "create a program");
    return {device, std::move(handle), options, flags};
}

Program Program::load(const Device& device, std::string_view binary, const std::string& options,
                      const std::string& flags, std::vector<KernelDescription> described) {
    cl_int status = CL_SUCCESS;
    const cl::Program::Binaries binaries{{binary.begin(), binary.end()}};
    cl::Program handle(device.context(), {device.handle()}, binaries, nullptr, &status);
    check(status, "load a program binary");
    Program program(device, std::move(handle), options, flags);
    program.m_descriptions = std::move(described);
    return program;
}

std::string Program::binary() const {
    cl_int status = CL_SUCCESS;
    const auto binaries = m_handle.getInfo<CL_PROGRAM_BINARIES>(&status);
    check(status, "read a program binary");
    if (binaries.empty() || binaries.front().empty())
        throw Error("the driver gives no program binary");
    return {binaries.front().begin(), binaries.front().end()};
}

std::vector<std::string> Program::kernelNames() const {
    return split(m_handle.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';');
}

const std::vector<KernelDescription>& Program::descriptions() {
    for (const std::string& name : m_descriptions.empty() ? kernelNames() : std::vector<std::string>()) {
        cl_int status = CL_SUCCESS;
        const cl::Kernel kernel(m_handle, name.c_str(), &status);
        KernelDescription described{name};
        for (cl_uint index = 0; status == CL_SUCCESS && index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
            const KernelDescription::Argument& argument = described.arguments.emplace_back(
                KernelDescription::Argument{kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index, &status),
                                            kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index),
                                            kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index),
                                            kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index),
                                            kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index)});
            status = argument.name.empty() || argument.type.empty() ? CL_KERNEL_ARG_INFO_NOT_AVAILABLE : status;
        }
        if (status == CL_SUCCESS)
            m_descriptions.push_back(std::move(described));
    }
    return m_descriptions;
}

Program::EntryPoint& Program::entryPoint(const std::string& name) {
    if (const auto known = m_entryPoints.find(name); known != m_entryPoints.end())
        return known->second;
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel(m_handle, name.c_str(), &status);
    check(status, "find the kernel " + name);
    const std::size_t limit = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(m_device->handle(), &status);
    check(status, "ask for the work-group limit of " + name);
    return m_entryPoints
        .emplace(name, EntryPoint{std::move(kernel), std::min(limit, m_device->info().maxWorkGroupSize)})
        .first->second;
}

bool Program::noteLaunch(const std::string& name, const std::optional<WorkSize>& local) {
    return m_launched.emplace(name, local.value_or(WorkSize{0, 0})).second;
}

} // namespace umatscope
