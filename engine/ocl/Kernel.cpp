#include "engine/ocl/Kernel.h"

#include "engine/base/Memory.h"
#include "engine/base/Overloaded.h"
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
            else if constexpr (std::is_same_v<T, RawValue> || std::is_same_v<T, cl::LocalSpaceArg>)
                return {};
            else
                return fmt::format("{}", +held);
        },
        value);
}

cl::NDRange sizesOf(const NdRange::Sizes& sizes, std::uint64_t dimensions) {
    return sizes == NdRange::Sizes{} ? cl::NDRange()
           : dimensions == 1         ? cl::NDRange(sizes[0])
           : dimensions == 2         ? cl::NDRange(sizes[0], sizes[1])
                                     : cl::NDRange(sizes[0], sizes[1], sizes[2]);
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
    const cl_int status =
        std::visit(Overloaded{[&](const RawValue& raw) {
                                  return m_entry.handle.setArg(index, raw.bytes.size(), raw.bytes.data());
                              },
                              [&](const auto& held) { return m_entry.handle.setArg(index, held); }},
                   value);
    if (status != CL_SUCCESS)
        check(status, fmt::format("set argument {} of the kernel {}", index + 1, m_name));
    m_values.push_back(value);
}

Kernel& Kernel::args(const std::vector<KernelArg::Value>& values) {
    m_values.clear();
    for (const KernelArg::Value& value : values)
        add(value);
    return *this;
}

std::vector<Argument> Kernel::describe() const {
    std::vector<Argument> arguments;
    arguments.reserve(m_values.size());
    for (std::string& name : split(m_argumentNames, ' '))
        arguments.push_back({std::move(name), valueText(m_values.at(arguments.size()))});
    return arguments;
}

double Kernel::run(WorkSize global, std::optional<WorkSize> local) {
    return run({2, {global.x, global.y}, local ? NdRange::Sizes{local->x, local->y} : NdRange::Sizes{}});
}

double Kernel::run(NdRange range) {
    for (std::size_t axis = 0; range.hasLocal() && axis < range.dimensions; ++axis)
        range.global.at(axis) = roundUp(range.global.at(axis), range.local.at(axis));
    const auto flat = [](const NdRange::Sizes& sizes) {
        return WorkSize{sizes[0], std::max<std::size_t>(1, sizes[1])};
    };
    const WorkSize global = flat(range.global);
    const std::optional<WorkSize> local = range.hasLocal() ? std::optional(flat(range.local)) : std::nullopt;
    const cl::CommandQueue& queue = m_program.device().queue();
    cl::Event event;
    const PoclCall guarded;
    const Stopwatch stopwatch;
    cl_int status = queue.enqueueNDRangeKernel(m_entry.handle, sizesOf(range.offset, range.dimensions),
                                               sizesOf(range.global, range.dimensions),
                                               sizesOf(range.local, range.dimensions), nullptr, &event);
    if (const auto& [buffer, out] = m_readBack; status == CL_SUCCESS && !out.empty())
        status = queue.enqueueReadBuffer(buffer, CL_TRUE, 0, out.size(), out.data());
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
    device().recorder().add(Event::of(std::move(launch), stopwatch.startMs()));
    return kernelMs;
}

} // namespace umatscope
