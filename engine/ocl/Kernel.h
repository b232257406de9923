#pragma once

#include "engine/ocl/KernelArg.h"
#include "engine/ocl/Program.h"

#include <span>

namespace umatscope {

/// How long a finished command took by the device's own clock.
double deviceMs(const cl::Event& event);

enum class Wait : bool { No, Yes };

/// One call of a program's entry point: set the arguments, then run.
class Kernel {
public:
    Kernel(Program& program, std::string name);

    /// Sets every argument in order. Each is a KernelArg, a scalar or a buffer.
    template <class... Args>
    Kernel& args(const Args&... arguments) {
        m_values.clear();
        (add(arguments), ...);
        return *this;
    }

    /// The arguments that were set, under the given names.
    std::vector<Argument> describe(std::span<const std::string_view> names) const;

    /// Rounds `global` up to whole work-groups, so the kernel must check its bounds.
    Launch run(WorkSize global, std::optional<WorkSize> local, Wait wait);

private:
    void add(const KernelArg& argument);
    void add(const KernelArg::Value& value);

    Program& m_program;
    std::string m_name;
    cl::Kernel& m_handle;
    std::vector<KernelArg::Value> m_values;
};

} // namespace umatscope
