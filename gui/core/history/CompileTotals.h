#pragma once

#include "engine/trace/Trace.h"

namespace umatscope {

/// What compiling has cost, and what hits have saved, summed over events.
struct CompileTotals {
    /// Builds, and the compiles that drivers hid in first launches.
    double compilingMs = 0;
    /// For each of the chain's hits, what its program's compile took less what the look-up took.
    double savedMs = 0;

    void add(std::span<const Event> events);
};

} // namespace umatscope
