#pragma once

#include "engine/base/Statistics.h"
#include "engine/ops/AutoThresh.h"
#include "engine/ops/KernelRun.h"
#include "engine/ops/LaunchConfig.h"
#include "engine/ops/LocalParams.h"

namespace umatscope {

/// In milliseconds. A step that did not happen is zero.
struct Timings {
    /// The look-up of the program, whatever its origin.
    double build = 0;
    double upload = 0;
    /// The host's clock from enqueue to finish, or the time of the host version.
    double launch = 0;
    /// The device's own clock.
    double kernel = 0;
    double download = 0;
    /// Counting the histogram, its look-up included, and choosing thresh from it.
    double histogram = 0;
    /// Writing new programs to the disk cache.
    double store = 0;
    double total = 0;
};

/// A histogram and how it came about. Every run on the same pixels shares it.
struct CountedHistogram {
    Histogram histogram;
    /// Empty where the host counted.
    std::optional<Lookup> lookup;
    /// Without the look-up.
    double ms = 0;
};

/// What one run did and cost. Panels, JSON and tests all read this.
struct Report {
    DeviceInfo device;
    Shape shape;
    /// With thresh as it was compared.
    ThresholdParams params;
    const AutoMethod* method = nullptr;
    std::optional<Rect> region;
    std::optional<LocalParams> local;
    LaunchConfig config;
    LaunchSource configSource = LaunchSource::Default;
    /// Empty where the host version ran.
    std::optional<KernelRun> kernel;
    Timings ms;
    /// Of the threshold's look-ups since the Pipeline was made.
    CacheCounts counts;
    CacheCounts helperCounts;
    std::shared_ptr<const CountedHistogram> histogram;
    bool uploaded = false;
    /// After an edited run: the built-in kernel's time on the same job, by the device's clock.
    std::optional<double> builtInMs;
    /// Against the host version, where that has been counted.
    std::optional<std::size_t> differingPixels;
    std::vector<std::string> notices;

    /// Bytes read and written, over the device's clock where there is one.
    double gigabytesPerSecond() const {
        return umatscope::gigabytesPerSecond(shape.bytes(), ms.kernel > 0 ? ms.kernel : ms.launch);
    }
};

struct Outcome {
    Image picture;
    Report report;
    /// See Request::wantsReference.
    Image reference;
};

} // namespace umatscope
