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

} // namespace umatscope
