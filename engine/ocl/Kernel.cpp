#include "engine/ocl/Kernel.h"

#include "engine/base/Memory.h"
#include "engine/base/Overloaded.h"
#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/ocl/PoclCache.h"
#include "engine/ocl/Status.h"

#include <fmt/format.h>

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
                return fmt::to_string(+held);
        },
        value);
}

cl::NDRange sizesOf(const NdRange::Sizes& sizes, std::uint64_t dimensions) {
    return sizes == NdRange::Sizes{} ? cl::NDRange()
           : dimensions == 1         ? cl::NDRange(sizes[0])
           : dimensions == 2         ? cl::NDRange(sizes[0], sizes[1])
                                     : cl::NDRange(sizes[0], sizes[1], sizes[2]);
}

template <cl_profiling_info From>
double msUntil(cl_ulong end, const cl::Event& event) {
    const cl_ulong start = event.getProfilingInfo<From>();
    return end > start ? static_cast<double>(end - start) / 1e6 : 0;
}

} // namespace

double deviceMs(const DeviceInfo& device, const cl::Event& event, double hostMs) {
    return device.traits.hasFalseClock
               ? hostMs
               : msUntil<CL_PROFILING_COMMAND_START>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>(), event);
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
    for (const std::string& name : split(m_argumentNames, ' ')) {
        const bool isSetting = name.starts_with('*');
        const KernelArg::Value& value = m_values.at(arguments.size());
        arguments.push_back(
            {name.substr(isSetting ? 1 : 0), valueText(value), isSetting, std::holds_alternative<cl::Buffer>(value)});
    }
    return arguments;
}

void Kernel::recordQueued(Launch launch, const cl::Event& event, const Stopwatch& sinceEnqueue, double rounds) {
    launch.hostMs = sinceEnqueue.ms();
    device().recorder().noteLastCommand([event, name = m_name] {
        if (const cl_int status = event.wait(); status != CL_SUCCESS)
            check(status, "run the kernel " + name);
    });
    if (!device().isProfiling())
        return;
    const double enqueuedMs = sinceEnqueue.startMs();
    device().recorder().addQueued(
        std::move(launch), enqueuedMs,
        [event, enqueuedMs, rounds, roundMs = m_entry.roundMs](Launch& ended, double& busyUntilMs) {
            const cl_ulong end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
            ended.kernelMs = msUntil<CL_PROFILING_COMMAND_START>(end, event);
            const double startMs = std::max(enqueuedMs, busyUntilMs);
            busyUntilMs = std::min(nowMs(), enqueuedMs + msUntil<CL_PROFILING_COMMAND_QUEUED>(end, event));
            ended.hostMs = std::max(ended.kernelMs, busyUntilMs - startMs);
            if (rounds > 0)
                *roundMs = std::max(ended.kernelMs, 0.001) / rounds;
        });
}

double Kernel::run(WorkSize global, std::optional<WorkSize> local) {
    return run({2, {global.x, global.y}, local ? NdRange::Sizes{local->x, local->y} : NdRange::Sizes{}});
}

double Kernel::run(NdRange range) {
    const auto flat = [](const NdRange::Sizes& sizes) {
        return WorkSize{sizes[0], std::max<std::size_t>(1, sizes[1])};
    };
    const WorkSize items = flat(range.global);
    const NdRange::Sizes multiples = range.hasLocal() ? range.local : NdRange::Sizes{m_multiple.x, m_multiple.y, 1};
    for (std::size_t axis = 0; axis < range.dimensions; ++axis)
        range.global.at(axis) = roundUp(range.global.at(axis), multiples.at(axis));
    const WorkSize global = flat(range.global);
    const std::optional<WorkSize> local = range.hasLocal() ? std::optional(flat(range.local)) : std::nullopt;
    Launch launch{.kernel = m_name,
                  .arguments = device().isProfiling() ? describe() : std::vector<Argument>(),
                  .global = global,
                  .local = local,
                  .items = items,
                  .program = m_program.key(),
                  .isAuxiliary = m_isAuxiliary};
    const cl::CommandQueue& queue = m_program.device().queue();
    Recorder& recorder = device().recorder();
    const std::optional<double> rounds = std::exchange(m_queuedRounds, {});
    const bool isFirst = !m_program.hasLaunched(m_name, local);
    // The time of earlier kernels would look like a compile.
    if (isFirst)
        recorder.settle();
    cl::Event event;
    const PoclCall guarded;
    const Stopwatch stopwatch;
    cl_int status = queue.enqueueNDRangeKernel(m_entry.handle, sizesOf(range.offset, range.dimensions),
                                               sizesOf(range.global, range.dimensions),
                                               sizesOf(range.local, range.dimensions), nullptr, &event);
    if (status == CL_SUCCESS && rounds && !isFirst && m_readBack.second.empty() && recorder.allowsQueueing() &&
        !(device().isProfiling() && device().info().traits.hasFalseClock)) {
        recordQueued(std::move(launch), event, stopwatch, *rounds);
        return 0;
    }
    if (const auto& [buffer, out] = m_readBack; status == CL_SUCCESS && !out.empty())
        status = queue.enqueueReadBuffer(buffer, CL_TRUE, 0, out.size(), out.data());
    if (status == CL_SUCCESS)
        status = event.wait();
    launch.hostMs = stopwatch.ms();
    if (status != CL_SUCCESS) {
        const std::string group = local ? fmt::format(" with local size {} x {}", local->x, local->y) : "";
        const bool isTooLarge = local && local->x * local->y > groupLimit();
        check(status, fmt::format("run the kernel {}{}{}", m_name, group,
                                  isTooLarge ? fmt::format(" (it allows {} work-items)", groupLimit()) : ""));
    }
    launch.kernelMs = device().isProfiling() ? deviceMs(device().info(), event, launch.hostMs) : launch.hostMs;
    launch.hidCompile = m_program.noteLaunch(m_name, local) && launch.hostMs - launch.kernelMs > hiddenCompileMs;

    const double kernelMs = launch.kernelMs;
    recorder.addAwaited(std::move(launch), stopwatch.startMs());
    return kernelMs;
}

} // namespace umatscope
