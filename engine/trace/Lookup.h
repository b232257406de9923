#pragma once

#include "engine/trace/BuildOptions.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

enum class Origin : std::uint8_t { Memory, Disk, Compiled };

std::string_view name(Origin origin);

/// Where a program came from, and why.
struct Lookup {
    std::string kernel;
    Origin origin = Origin::Compiled;
    /// How it differs from the look-up before it, such as "first use" or "STRIDE_SIZE 1 → 4".
    std::string reason;
    /// Whether the look-up before it asked for this very program.
    bool sameProgram = false;
    BuildOptions options;
    /// The options that the look-up before it did not have.
    BuildOptions changedOptions;
    std::string key;
    double ms = 0;
    /// What compiling this program took, whenever that was.
    double compileMs = 0;
    std::string buildLog;
    /// The options of the look-up before it that this one does not have.
    BuildOptions droppedOptions;
    /// No look-up of that kernel came before it.
    bool isFirst = false;
};

struct CacheCounts {
    int memoryHits = 0;
    int diskHits = 0;
    int compiles = 0;

    void add(Origin origin);
    bool operator==(const CacheCounts&) const = default;
};

} // namespace umatscope
