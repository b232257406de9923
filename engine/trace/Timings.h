#pragma once

#include "engine/trace/Trace.h"

namespace umatscope {

/// A run's time in parts, in milliseconds. All but `kernel` and `binary` add up to `total`.
struct Timings {
    double build = 0;
    double upload = 0;
    /// The host's time in launching kernels and waiting for them, or that of a host version.
    double launch = 0;
    /// What the device's own clock counted. Queued kernels also run while the host does other work.
    double kernel = 0;
    double download = 0;
    double histogram = 0;
    double frame = 0;
    double store = 0;
    /// The part of `store` in which the driver made the binaries.
    double binary = 0;
    /// The host's own work in between, such as setting arguments, allocating and talking to the helper process.
    double other = 0;
    double total = 0;

    /// All that the histogram and the frame took counts under their names.
    static Timings byJob(const Trace& trace);

    /// The look-ups, launches and transfers of the histogram and the frame count with the chain's.
    static Timings byKind(const Trace& trace);
};

/// A run's time in the parts that the window names, in milliseconds. They add up to the run's time.
struct RunCosts {
    /// The compiles of the chain's programs, each as the cache lists it. Without any, it is their look-ups.
    double build = 0;
    bool hasCompiled = false;
    /// What a driver compiled within first launches of the chain's kernels.
    double launchCompile = 0;
    /// The chain's kernels by the device's clock, or its host versions.
    double kernel = 0;
    double transfers = 0;
    /// The kernels that count the histogram and draw the picture, with their compiles.
    double helpers = 0;
    int helperCompiles = 0;
    double other = 0;

    static RunCosts of(const Trace& trace);
};

} // namespace umatscope
