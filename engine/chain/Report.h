#pragma once

#include "engine/chain/Chain.h"
#include "engine/ops/histogram/Histogram.h"
#include "engine/ops/threshold/LaunchConfig.h"
#include "engine/trace/Timings.h"

namespace umatscope {

/// A histogram and how it came about. Every run on the same pixels shares it.
struct CountedHistogram {
    Histogram histogram;
    /// Empty where the host counted.
    std::vector<KernelRun> kernels;
};

struct StepReport {
    /// With the values as they were used.
    Step step;
    /// Its output was still there from an earlier run, whose kernels these are.
    bool kept = false;
    std::vector<KernelRun> kernels;
    double ms = 0;
    std::vector<std::string> notices;
    /// Only an edited kernel can leave any.
    std::size_t unwrittenPixels = 0;
    /// Differs between two runs exactly if the step got other pixels.
    std::uint64_t inputSerial = 0;
};

/// A kernel behind a result.
struct ListedKernel {
    /// Its step's operation, or a helper's job such as "histogram".
    std::string job;
    KernelRun run;
    bool kept = false;
    bool isHelper = false;
};

/// An edited kernel against ours.
struct Comparison {
    /// Against the host version.
    std::size_t differingPixels = 0;
    /// Our kernel's time on the same job, by the device's clock.
    std::optional<double> builtInMs;
};

/// What one run did and cost. Panels, JSON and tests all read this.
struct Report {
    DeviceInfo device;
    Shape shape;
    std::vector<StepReport> steps;
    LaunchSource launchSource = LaunchSource::Default;
    Trace trace;
    /// Of the chain's look-ups since the engine was made.
    CacheCounts counts;
    std::shared_ptr<const CountedHistogram> histogram;
    std::optional<Comparison> comparison;
    std::vector<std::string> notices;

    /// The values of the chooser and the selector as they were used.
    Values selection() const;

    /// The selector's kernel. Null where the host version ran.
    const KernelRun* kernel() const;

    /// Those of the steps and then those of the helpers.
    std::vector<ListedKernel> kernels() const;

    /// The step's kernel that speaks for the run: the first of those whose program was farthest away.
    const KernelRun* headline() const;

    bool isEdited() const { return !steps.empty() && steps.back().step.operation->inHelper != nullptr; }

    /// Such as "94 % of the pixels (110 of 117) unwritten". Empty if the selector wrote them all.
    std::string unwrittenText() const;

    /// The bytes that the selector read and wrote, over the device's clock where there is one.
    double gigabytesPerSecond() const;
};

} // namespace umatscope
