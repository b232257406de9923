#pragma once

#include "engine/trace/Trace.h"

#include <array>

namespace umatscope {

/// What compiling and storing have cost, and what hits have saved, summed over events.
struct CompileTotals {
    struct Compiles {
        int count = 0;
        /// Builds, and the compiles that drivers hid in first launches.
        double ms = 0;
    };

    std::array<Compiles, 3> byPurpose;
    double binaryMs = 0;
    double writeMs = 0;
    /// For each of the chain's hits, what its program's compile took less what the look-up took.
    double savedMs = 0;

    void add(std::span<const Event> events);

    const Compiles& of(Purpose purpose) const { return byPurpose.at(static_cast<std::size_t>(purpose)); }
    double compilingMs() const { return of(Purpose::Chain).ms + of(Purpose::Helper).ms + of(Purpose::Background).ms; }
};

} // namespace umatscope
