#pragma once

#include "engine/ocl/KernelArg.h"
#include "engine/ocl/Program.h"

#include <span>

namespace umatscope {

/// How long a finished command took by the device's own clock.
double deviceMs(const cl::Event& event);

/// One call of a program's entry point: set the arguments, then run.
class Kernel {
public:
    /// `argumentNames` are for the trace, with a space between each two.
    Kernel(Program& program, std::string name, std::string_view argumentNames);

    /// Sets every argument in order. Each is a KernelArg, a scalar or a buffer.
    template <class... Args>
    Kernel& args(const Args&... arguments) {
        m_values.clear();
        (add(arguments), ...);
        return *this;
    }

    /// Rounds `global` up to whole work-groups, so the kernel must check its bounds.
    /// It waits, records the launch, and returns the time that it took on the host's clock.
    double run(WorkSize global, std::optional<WorkSize> local);

private:
    std::vector<Argument> describe() const;
    void add(const KernelArg& argument);
    void add(const KernelArg::Value& value);

    Program& m_program;
    std::string m_name;
    std::string_view m_argumentNames;
    cl::Kernel& m_handle;
    std::vector<KernelArg::Value> m_values;
};

} // namespace umatscope
