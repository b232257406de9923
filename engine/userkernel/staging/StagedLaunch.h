#pragma once

#include "engine/ocl/Program.h"
#include "engine/userkernel/source/KernelParameter.h"
#include "engine/userkernel/staging/LaunchMemory.h"

namespace umatscope {

/// A kernel of a built program.
struct FoundKernel {
    std::shared_ptr<Program> program;
    std::string entry;
    /// Empty where the driver does not describe it, or nobody has asked.
    std::vector<KernelParameter> signature;
};

/// What has to run before a launch: the earlier passes and the copies between them. Each gives its kernel's time.
using Preludes = std::vector<std::function<double()>>;

/// A kernel with all its arguments, which can be launched any number of times.
class StagedLaunch {
public:
    /// `memories` has a value for each buffer that `launch` counts, and their objects must outlive this one.
    StagedLaunch(FoundKernel kernel, const Capture& launch, const NdRange& range,
                 const std::vector<KernelArg::Value>& memories);

    const NdRange& range() const { return m_range; }
    const std::string& entry() const { return m_kernel.entry; }

    StagedLaunch after(Preludes preludes) const;
    double runPreludes() const;

    /// Both run the preludes first, wait, and give the time of all kernels.
    double run() const { return runIn(*m_kernel.program, m_values, m_names); }
    /// The same kernel in another program, in which it takes one more argument before the others.
    double runWith(Program& other, const cl::Buffer& first) const;

private:
    double runIn(Program& program, const std::vector<KernelArg::Value>& values, std::string_view names) const;

    FoundKernel m_kernel;
    NdRange m_range;
    Preludes m_preludes;
    std::string m_names;
    std::vector<cl::Sampler> m_samplers;
    std::vector<KernelArg::Value> m_values;
};

} // namespace umatscope
