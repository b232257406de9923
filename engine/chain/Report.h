#pragma once

#include "engine/base/Contest.h"
#include "engine/chain/Request.h"
#include "engine/chain/StepDetails.h"
#include "engine/ops/call/Plane.h"
#include "engine/ops/call/StepCall.h"
#include "engine/ops/threshold/LaunchConfig.h"
#include "engine/trace/Timings.h"

namespace umatscope {

struct StepReport : StepFindings {
    /// With the values as they were used.
    Step step;
    /// Its output was still there from an earlier run, whose kernels these are.
    bool kept = false;
    std::vector<KernelRun> kernels;
    double ms = 0;
    /// For a Choose step, what it took.
    Content gave;
    /// The rows of its table, which History does not keep.
    std::optional<std::size_t> objects;
    /// Differs between two runs exactly if the step got other pixels.
    std::uint64_t inputSerial = 0;

    const std::string& name() const { return title.empty() ? step.operation->name : title; }
    /// By the device's clock, as the median of several launches where there is one.
    double kernelMs() const;
};

/// A kernel behind a result.
struct ListedKernel {
    /// Its step's operation, or a helper's job such as "histogram".
    std::string job;
    KernelRun run;
    bool kept = false;
    bool isHelper = false;
    /// Kernels of one step have the same, and no others.
    std::size_t group = 0;
};

/// A result against what it should be.
struct Comparison {
    using Against = Reference::From;

    Difference difference;
    Against against = Against::Host;
    /// Against our kernel, the pinned result's or the captured one.
    std::optional<Contest> contest;
};

/// What one run did and cost. Panels, JSON and tests all read this.
struct Report {
    DeviceInfo device;
    Shape shape;
    /// The shape and the range of what the selector took.
    StepInput selected;
    /// The pixels that hold no data.
    std::size_t noDataPixels = 0;
    std::vector<StepReport> steps;
    /// See Chain::focus.
    std::size_t focus = 0;
    LaunchSource launchSource = LaunchSource::Default;
    /// The time before the trace, in which a device is chosen, and at its first run opened and tested.
    double startingMs = 0;
    Trace trace;
    /// Of the chain's look-ups since the engine was made.
    CacheCounts counts;
    std::shared_ptr<const CountedHistogram> histogram;
    /// See Operation::plotted.
    std::vector<std::shared_ptr<const CountedHistogram>> plots;
    std::optional<Comparison> comparison;
    std::optional<Score> score;
    std::vector<std::string> notices;

    /// The values of the chooser and the selector as they were used.
    Values selection() const;

    /// There must be steps.
    std::size_t selectorIndex() const;
    const StepReport& selector() const { return steps[selectorIndex()]; }
    std::optional<std::size_t> objects() const { return steps.empty() ? std::nullopt : steps.back().objects; }
    /// Whether one comparison with thresh decides each sample.
    bool selectsByThresh() const;
    /// The steps in words, such as "blur:2, binary at 107 (otsu), 24 objects".
    std::string summary() const;
    /// The selector's kernel. Null where the host version ran.
    const KernelRun* kernel() const;

    /// Those of the steps and then those of the helpers.
    std::vector<ListedKernel> kernels() const;

    /// The kernel that gives the run its verdict: the first that was compiled, else the first disk hit, else the first.
    const KernelRun* headline() const;

    /// The focused step if it has details, or null.
    const StepReport* userKernel() const { return !steps.empty() && steps[focus].details ? &steps[focus] : nullptr; }
    bool comparesWithHost() const { return !steps.empty() && selector().step.operation->comparesWithHost; }
    /// The most that one step leaves.
    std::size_t unwrittenPixels() const;

    /// Such as "94 % of the pixels (110 of 117) unwritten". Empty if there are none.
    std::string unwrittenText() const;
    /// Adds that to the notices, if there are any such pixels.
    void noteUnwritten();

    /// The bytes that the selector read and wrote, over the device's clock where there is one.
    double gigabytesPerSecond() const;
};

/// StepDetails::requireKnownValues for every step that has details.
void requireKnownValues(const Report& report);

/// Whether a quick check of the second run would see what it saw of the first.
bool isSameText(const StepReport& first, const StepReport& second);

} // namespace umatscope
