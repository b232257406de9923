#pragma once

#include "engine/ocl/KernelArg.h"
#include "engine/ocl/Program.h"

#include <span>

namespace umatscope {

/// How long a finished command took by the device's own clock, or `hostMs` if that clock cannot be trusted.
double deviceMs(const DeviceInfo& device, const cl::Event& event, double hostMs);

/// One call of a program's entry point: set the arguments, then run.
class Kernel {
public:
    /// `argumentNames` are for the trace, with a space between each two. A star before a name marks an argument that
    /// holds one of the step's values.
    Kernel(Program& program, std::string name, std::string_view argumentNames);

    /// Sets every argument in order. Each is a KernelArg, a scalar or a buffer.
    template <class... Args>
    Kernel& args(const Args&... arguments) {
        m_values.clear();
        (add(arguments), ...);
        return *this;
    }

    /// The same for a list that is known only at run time.
    Kernel& args(const std::vector<KernelArg::Value>& values);

    const Device& device() const { return m_program.device(); }

    /// The most work-items that a group of this kernel can have, which may be fewer than the device allows.
    std::size_t groupLimit() const { return m_entry.groupLimit; }

    /// See runInPieces.
    std::optional<double>& roundMs() { return *m_entry.roundMs; }

    /// Rounds `global` up to whole work-groups, so the kernel must check its bounds.
    /// It waits, records the launch, and returns the kernel's own time.
    double run(WorkSize global, std::optional<WorkSize> local);
    double run(NdRange range);

    /// Rounds the global size of a run without a local size up to multiples of this.
    Kernel& roundedTo(WorkSize multiple) {
        m_multiple = multiple;
        return *this;
    }
    /// Lets the next run return 0 at once, and leave the waiting to Recorder::settle. A kernel's first launch waits all
    /// the same, since a driver can compile in it. If the launch makes `rounds`, its time will update `roundMs`.
    Kernel& queued(double rounds = 0) {
        m_queuedRounds = rounds;
        return *this;
    }
    /// See Launch::isAuxiliary.
    Kernel& auxiliary(bool isAuxiliary = true) {
        m_isAuxiliary = isAuxiliary;
        return *this;
    }

    /// Has each run also read the start of a buffer, within the same wait.
    void alsoRead(const cl::Buffer& buffer, std::span<std::byte> out) { m_readBack = {buffer, out}; }

private:
    std::vector<Argument> describe() const;
    void recordQueued(Launch launch, const cl::Event& event, const Stopwatch& sinceEnqueue, double rounds);
    void add(const KernelArg& argument);
    void add(const KernelArg::Value& value);

    Program& m_program;
    std::string m_name;
    std::string_view m_argumentNames;
    Program::EntryPoint& m_entry;
    std::vector<KernelArg::Value> m_values;
    std::pair<cl::Buffer, std::span<std::byte>> m_readBack;
    std::optional<double> m_queuedRounds;
    WorkSize m_multiple;
    bool m_isAuxiliary = false;
};

} // namespace umatscope
