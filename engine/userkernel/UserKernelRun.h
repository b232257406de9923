#pragma once

#include "engine/chain/Report.h"
#include "engine/userkernel/KernelPlan.h"

namespace umatscope {

/// What the helper process has found out in one run.
struct KernelFindings {
    /// Both are those of the last pass.
    std::string entry;
    KernelLimits limits;
    /// Written beyond the ends of the result's rows, where our padding has caught them.
    std::size_t strayBytes = 0;
    std::size_t unwrittenPixels = 0;
    /// Of several launches, where that was asked for. A replay always has it.
    std::optional<double> medianMs;
    /// For a replay: against the capture, for each buffer, and a hash of them all.
    std::vector<std::uint64_t> differingBytes;
    std::uint64_t resultHash = 0;
    /// The same in samples, by the tolerance.
    Difference fromCapture;

    static void fields(auto& self, auto& archive) {
        archive(self.entry, self.limits, self.unwrittenPixels, self.medianMs, self.differingBytes, self.resultHash,
                self.fromCapture, self.strayBytes);
    }
};

/// What a kernel has left in a buffer of results.
struct ResultBuffer {
    std::string name;
    std::string type;
    std::string bytes;

    /// Each entry's lanes in turn.
    NumberList numbers() const;

    static void fields(auto& self, auto& archive) { archive(self.name, self.type, self.bytes); }
};

/// One run of a user's kernel.
struct UserKernelRun final : StepDetails {
    /// Null unless that step has run a user's kernel.
    static const UserKernelRun* of(const StepReport& done) {
        return dynamic_cast<const UserKernelRun*>(done.details.get());
    }

    /// No more of its printf output is shown.
    static constexpr std::size_t mostPrinted = std::size_t{512} << 10;

    KernelPlan plan;
    KernelFindings found;
    std::string printed;

    std::vector<std::string> imageSources() const override;
    void requireKnownValues(const StepReport& done) const override;
    std::optional<Contest> contest(Engine& engine, const Request& request, const Report& report) const override;
    std::vector<KernelProblem> quickCheck(Engine& engine, const Request& request, const Report& report) const override;
    std::string code(const StepReport& done) const override;
    std::shared_ptr<const StepDetails> withoutTexts() const override;

    /// Fills in the parameters and their values. It gives a notice for each scalar that nobody has given a value.
    std::vector<std::string> describeParameters();
    std::uint64_t differingBytes() const;
    /// The names of the sources beside the chain's image.
    std::vector<std::string> furtherSources() const;
};

} // namespace umatscope
