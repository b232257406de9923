#pragma once

#include "engine/chain/Chain.h"
#include "engine/ops/edited/OwnRun.h"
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
    /// Null unless it is a user's kernel.
    std::shared_ptr<const OwnRun> own;
    /// What it gave, and the range over which that is shown. For a Choose step, what it took.
    Shape shape;
    Range range;
    /// If it gave a mask: what the selected pixels hold.
    std::optional<double> maskValue;
    /// For a Measure step that got a mask.
    std::optional<std::size_t> objects;
    /// Differs between two runs exactly if the step got other pixels.
    std::uint64_t inputSerial = 0;

    /// Its operation's name, or that of a user's own kernel.
    const std::string& title() const;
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
    enum class Against : std::uint8_t { Host, File, Pinned, Capture };

    std::size_t differingPixels = 0;
    /// The time on the same job of our kernel, of the pinned result's or of the captured one, by the device's clock.
    std::optional<double> baselineMs;
    Against against = Against::Host;
};

/// What one run did and cost. Panels, JSON and tests all read this.
struct Report {
    DeviceInfo device;
    Shape shape;
    /// The shape and the range of what the selector took.
    Subject selected;
    /// The pixels that hold no data.
    std::size_t gaps = 0;
    std::vector<StepReport> steps;
    /// See Chain::focus.
    std::size_t focus = 0;
    LaunchSource launchSource = LaunchSource::Default;
    Trace trace;
    /// Of the chain's look-ups since the engine was made.
    CacheCounts counts;
    std::shared_ptr<const CountedHistogram> histogram;
    /// For a selection by colour, those of hue, saturation and value.
    std::vector<std::shared_ptr<const CountedHistogram>> channelHistograms;
    std::optional<Comparison> comparison;
    std::vector<std::string> notices;

    /// The values of the chooser and the selector as they were used.
    Values selection() const;

    /// There must be steps.
    std::size_t selectorIndex() const;
    const StepReport& selector() const { return steps[selectorIndex()]; }
    std::optional<std::size_t> objects() const { return steps.empty() ? std::nullopt : steps.back().objects; }
    /// Whether one comparison with thresh decides each sample.
    bool selectsByThresh() const {
        return selector().step.values.has("thresh") && !selector().step.values.has("hysteresis");
    }
    /// The selector's kernel. Null where the host version ran.
    const KernelRun* kernel() const;

    /// Those of the steps and then those of the helpers.
    std::vector<ListedKernel> kernels() const;

    /// The step's kernel that speaks for the run: the first of those whose program was farthest away.
    const KernelRun* headline() const;

    /// The step with the user's kernel, or null.
    const StepReport* ownStep() const {
        return !steps.empty() && steps[focus].step.operation->inHelper != nullptr ? &steps[focus] : nullptr;
    }
    bool isEdited() const { return ownStep() != nullptr; }
    /// Whether the selector is a user's version of the threshold, which has the host version to compare with.
    bool hasEditedThreshold() const;
    /// Only a user's kernel can leave any. Of several such kernels, it is the most that one leaves.
    std::size_t unwrittenPixels() const;

    /// Such as "94 % of the pixels (110 of 117) unwritten". Empty if there are none.
    std::string unwrittenText() const;

    /// The bytes that the selector read and wrote, over the device's clock where there is one.
    double gigabytesPerSecond() const;
};

} // namespace umatscope
