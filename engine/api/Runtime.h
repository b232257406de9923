#pragma once

#include "engine/chain/Engine.h"

#include <map>
#include <mutex>

namespace umatscope {

/// All that the library keeps in a process. Whoever holds a Turn is the one thread that owns OpenCL.
class Turn {
public:
    /// It waits for the calls of other threads.
    Turn();

    /// The engine for a folder as `--cache-dir` names it, or for the standard ones. It lasts as long as the process.
    Engine& engine(const Path& cacheFolder = {});

private:
    struct Runtime {
        std::mutex mutex;
        std::map<Path, Engine> engines;
    };

    Runtime& m_runtime;
    std::scoped_lock<std::mutex> m_lock;
};

/// Runs one call's work on an engine, waits for the device, and puts the programs that it has compiled on disk. Nothing
/// is left for the end of the process, at which a driver may be gone.
void runAndStore(Engine& engine, const std::function<void()>& work);

} // namespace umatscope
