#include "engine/ocl/Program.h"

#include "engine/base/Error.h"
#include "engine/ocl/Status.h"

namespace umatscope {

Program::Program(const Device& device, cl::Program handle, const std::string& options, const std::string& flags)
    : m_device(&device), m_handle(std::move(handle)) {
    const cl_int status = m_handle.build(std::vector{device.handle()}, (options + flags).c_str());
    m_buildLog = m_handle.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle());
    m_buildLog.erase(m_buildLog.find_last_not_of(" \n") + 1);
    if (status != CL_SUCCESS)
        throw Error("the kernel does not build: " + statusName(status), {statusName(status), options, m_buildLog});
}

Program Program::compile(const Device& device, std::string_view source, const std::string& options,
                         const std::string& flags) {
    cl_int status = CL_SUCCESS;
    cl::Program handle(device.context(), std::string(source), false, &status);
    check(status, "create a program");
    return {device, std::move(handle), options, flags};
}

Program Program::load(const Device& device, std::string_view binary, const std::string& options) {
    cl_int status = CL_SUCCESS;
    const cl::Program::Binaries binaries{{binary.begin(), binary.end()}};
    cl::Program handle(device.context(), {device.handle()}, binaries, nullptr, &status);
    check(status, "load a program binary");
    return {device, std::move(handle), options};
}

std::string Program::binary() const {
    cl_int status = CL_SUCCESS;
    const auto binaries = m_handle.getInfo<CL_PROGRAM_BINARIES>(&status);
    check(status, "read a program binary");
    if (binaries.empty() || binaries.front().empty())
        throw Error("the driver gives no program binary");
    return {binaries.front().begin(), binaries.front().end()};
}

cl::Kernel& Program::entryPoint(const std::string& name) {
    if (const auto known = m_entryPoints.find(name); known != m_entryPoints.end())
        return known->second;
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel(m_handle, name.c_str(), &status);
    check(status, "find the kernel " + name);
    return m_entryPoints.emplace(name, std::move(kernel)).first->second;
}

bool Program::noteLaunch(const std::string& name, const std::optional<WorkSize>& local) {
    return m_launched.emplace(name, local.value_or(WorkSize{0, 0})).second;
}

} // namespace umatscope
