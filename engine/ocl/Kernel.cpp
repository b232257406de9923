#include "engine/ocl/Kernel.h"

#include "engine/base/Memory.h"
#include "engine/base/Stopwatch.h"
#include "engine/ocl/Status.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

/// A launch costs some microseconds beyond its kernel, and a compile tens of milliseconds.
constexpr double hiddenCompileMs = 10;

std::string valueText(const KernelArg::Value& value) {
    return std::visit(
        []<class T>(const T& held) -> std::string {
            if constexpr (std::is_same_v<T, cl::Buffer>)
                return "buffer";
            else
                return fmt::format("{}", +held);
        },
        value);
}

} // namespace

double deviceMs(const cl::Event& event) {
    const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    return end > start ? static_cast<double>(end - start) / 1e6 : 0;
}

Kernel::Kernel(Program& program, std::string name)
    : m_program(program), m_name(std::move(name)), m_handle(program.entryPoint(m_name)) {}

void Kernel::add(const KernelArg& argument) {
    for (const KernelArg::Value& value : argument.values())
        add(value);
}

void Kernel::add(const KernelArg::Value& value) {
    const auto index = static_cast<cl_uint>(m_values.size());
    const cl_int status = std::visit([&](const auto& held) { return m_handle.setArg(index, held); }, value);
    if (status != CL_SUCCESS)
        check(status, fmt::format("set argument {} of the kernel {}", index + 1, m_name));
    m_values.push_back(value);
}

std::vector<Argument> Kernel::describe(std::span<const std::string_view> names) const {
    std::vector<Argument> arguments;
    arguments.reserve(names.size());
    for (std::size_t i = 0; i < names.size(); ++i)
        arguments.push_back({std::string(names[i]), valueText(m_values.at(i))});
    return arguments;
}

Launch Kernel::run(WorkSize global, std::optional<WorkSize> local, Wait wait) {
    if (local)
        global = {roundUp(global.x, local->x), roundUp(global.y, local->y)};
    const cl::CommandQueue& queue = m_program.device().queue();
    cl::Event event;
    const Stopwatch stopwatch;
    cl_int status =
        queue.enqueueNDRangeKernel(m_handle, cl::NullRange, {global.x, global.y},
                                   local ? cl::NDRange(local->x, local->y) : cl::NullRange, nullptr, &event);
    if (status == CL_SUCCESS && wait == Wait::Yes)
        status = event.wait();
    Launch launch{.global = global, .local = local, .hostMs = stopwatch.ms()};
    if (status != CL_SUCCESS) {
        const std::string group = local ? fmt::format(" with local size {} x {}", local->x, local->y) : "";
        check(status, fmt::format("run the kernel {}{}", m_name, group));
    }
    if (wait == Wait::Yes)
        launch.kernelMs = deviceMs(event);
    launch.hidCompile = m_program.noteLaunch(m_name, local) && launch.hostMs - launch.kernelMs > hiddenCompileMs;
    return launch;
}

} // namespace umatscope
