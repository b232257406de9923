#pragma once

#include "engine/own/Binding.h"

namespace umatscope {

/// What the driver says of a kernel.
struct KernelLimits {
    std::uint64_t groupLimit = 0;
    std::uint64_t localBytes = 0;
    std::uint64_t privateBytes = 0;
    /// It has reqd_work_group_size.
    bool requiresLocalSize = false;
};

/// What the helper process has found out in one run.
struct KernelFindings {
    std::string entry;
    /// Empty for a replay.
    std::vector<BoundArgument> arguments;
    KernelLimits limits;
    std::size_t unwrittenPixels = 0;
    /// Of several launches, where that was asked for. A replay always has it.
    std::optional<double> medianMs;
    /// For a replay: against the capture, for each buffer, and a hash of them all.
    std::vector<std::uint64_t> differingBytes;
    std::uint64_t resultHash = 0;

    static void fields(auto& self, auto& archive) {
        archive(self.entry, self.arguments, self.limits, self.unwrittenPixels, self.medianMs, self.differingBytes,
                self.resultHash);
    }
};

/// One run of a user's kernel.
struct OwnRun {
    /// No more of its printf output is shown.
    static constexpr std::size_t mostPrinted = std::size_t{512} << 10;

    KernelPlan plan;
    KernelFindings found;
    std::string printed;
    /// Its scalars and its defines, which make it an operation with controls.
    std::vector<Parameter> parameters;
    /// Theirs, as they were used.
    NamedNumbers values;

    /// Fills in the last two. It gives a notice for each scalar that nobody has given a value.
    std::vector<std::string> describeParameters();
    std::uint64_t differingBytes() const;
};

} // namespace umatscope
