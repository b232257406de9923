#pragma once

#include "engine/cache/StoredProgram.h"

#include <chrono>
#include <cstdint>

namespace umatscope {

/// Which levels a look-up may use.
struct CachePolicy {
    bool memory = true;
    bool disk = true;
    /// If off, each compile gets a define with a fresh value, which no driver has in its cache.
    bool driver = true;
};

/// One program that the cache holds, for a listing.
struct ProgramInfo {
    std::string key;
    /// Without its binary, which can be large.
    StoredProgram program;
    std::uintmax_t bytes = 0;
    /// In this process.
    int hits = 0;
    std::chrono::system_clock::time_point lastUse;
    bool inMemory = false;
    bool onDisk = false;
    /// Why its file cannot be read, if so.
    std::string fault;
};

} // namespace umatscope
