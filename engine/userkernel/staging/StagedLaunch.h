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

/// For a launch that leaves its groups to a CPU's driver: small groups that divide it, unless the source asks about
/// them. PoCL makes one group of a small image, and has the private arrays of all its work-items on one stack.
NdRange inSmallGroups(NdRange range, const DeviceInfo& device, std::string_view source);

/// What has to run before a launch: the earlier passes and the copies between them. Each gives its kernel's time.
using Preludes = std::vector<std::function<double()>>;

/// A kernel with all its arguments, which can be launched any number of times.
class StagedLaunch {
public:
    /// `memories` has one for each buffer that `launch` counts, and they must outlive this object.
    StagedLaunch(FoundKernel kernel, const Capture& launch, const NdRange& range,
                 std::vector<const LaunchMemory*> memories);

    const NdRange& range() const { return m_range; }
    const std::string& entry() const { return m_kernel.entry; }

    Program& program() const { return *m_kernel.program; }
    const std::vector<Capture::Passed>& passed() const { return m_passed; }
    const LaunchMemory& memory(std::size_t buffer) const { return *m_memories.at(buffer); }

    StagedLaunch after(Preludes preludes) const;
    double runPreludes() const;

    /// These run the preludes first, and wait. The first gives the time of all kernels, and the others that of the
    /// last.
    double run() const;
    double runAlone() const { return runIn(*m_kernel.program, m_values, m_names, m_range).second; }
    /// The same kernel in another program, in which it takes one more argument before the others.
    double runWith(Program& other, const cl::Buffer& first, const NdRange& range) const;

private:
    /// The time of the preludes, and that of the kernel.
    std::pair<double, double> runIn(Program& program, const std::vector<KernelArg::Value>& values,
                                    std::string_view names, const NdRange& range) const;

    FoundKernel m_kernel;
    NdRange m_range;
    std::vector<Capture::Passed> m_passed;
    std::vector<const LaunchMemory*> m_memories;
    Preludes m_preludes;
    std::string m_names;
    std::vector<cl::Sampler> m_samplers;
    std::vector<KernelArg::Value> m_values;
};

} // namespace umatscope
