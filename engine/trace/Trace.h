#pragma once

#include "engine/trace/Event.h"

#include <span>
#include <variant>

namespace umatscope {

/// The record of a kernel's three steps: compile, set the arguments, run.
struct KernelRun {
    Lookup lookup;
    Launch launch;
};

/// Each launch with the latest look-up of its program. Launches of one kernel that follow each other count as one. Of
/// the kernels that share a look-up, only the first has its time.
std::vector<KernelRun> kernelsOf(std::span<const Event> events);

/// The events of one run, in the order in which they ended.
struct Trace {
    double startMs = 0;
    double endMs = 0;
    /// The time that was recorded, which leaves out the gaps between appended parts.
    double ms = 0;
    std::vector<Event> events;

    void append(const Trace& later);
};

} // namespace umatscope
