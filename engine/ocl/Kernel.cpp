#include "engine/ocl/Kernel.h"

#include "engine/base/Memory.h"
#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/ocl/PoclCache.h"
#include "engine/ocl/Status.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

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

double deviceMs(const DeviceInfo& device, const cl::Event& event, double hostMs) {
    if (device.traits.hasFalseClock)
        return hostMs;
    const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    return end > start ? static_cast<double>(end - start) / 1e6 : 0;
}

Kernel::Kernel(Program& program, std::string name, std::string_view argumentNames)
    : m_program(program), m_name(std::move(name)), m_argumentNames(argumentNames), m_entry(program.entryPoint(m_name)) {
}

void Kernel::add(const KernelArg& argument) {
    for (const KernelArg::Value& value : argument.values())
        add(value);
}

void Kernel::add(const KernelArg::Value& value) {
    const auto index = static_cast<cl_uint>(m_values.size());
    const cl_int status = std::visit([&](const auto& held) { return m_entry.handle.setArg(index, held); }, value);
    if (status != CL_SUCCESS)
        check(status, fmt::format("set argument {} of the kernel {}", index + 1, m_name));
    m_values.push_back(value);
}

std::vector<Argument> Kernel::describe() const {
    std::vector<Argument> arguments;
    arguments.reserve(m_values.size());
    for (std::string& name : split(m_argumentNames, ' '))
        arguments.push_back({std::move(name), valueText(m_values.at(arguments.size()))});
    return arguments;
}

double Kernel::run(WorkSize global, std::optional<WorkSize> local) {
    if (local)
        global = {roundUp(global.x, local->x), roundUp(global.y, local->y)};
    const cl::CommandQueue& queue = m_program.device().queue();
    cl::Event event;
    const PoclCall guarded;
    const Stopwatch stopwatch;
    cl_int status =
        queue.enqueueNDRangeKernel(m_entry.handle, cl::NullRange, {global.x, global.y},
                                   local ? cl::NDRange(local->x, local->y) : cl::NullRange, nullptr, &event);
    if (status == CL_SUCCESS)
        status = event.wait();
    Launch launch{.kernel = m_name, .global = global, .local = local, .hostMs = stopwatch.ms()};
    if (status != CL_SUCCESS) {
        const std::string group = local ? fmt::format(" with local size {} x {}", local->x, local->y) : "";
        const bool isTooLarge = local && local->x * local->y > groupLimit();
        check(status, fmt::format("run the kernel {}{}{}", m_name, group,
                                  isTooLarge ? fmt::format(" (it allows {} work-items)", groupLimit()) : ""));
    }
    launch.kernelMs = deviceMs(device().info(), event, launch.hostMs);
    launch.hidCompile = m_program.noteLaunch(m_name, local) && launch.hostMs - launch.kernelMs > hiddenCompileMs;
    launch.arguments = describe();
    const double kernelMs = launch.kernelMs;
    const double hostMs = launch.hostMs;
    device().recorder().add({Event::Kind::Launch, m_name, stopwatch.startMs(), hostMs, std::move(launch)});
    return kernelMs;
}

} // namespace umatscope
