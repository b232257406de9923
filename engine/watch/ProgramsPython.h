#pragma once

#include "engine/platform/Process.h"
#include "engine/watch/WatchFolder.h"

namespace umatscope {

/// For running one of our scripts, such as "trials.py", with the Python of a watched process and in its environment.
/// The hook has left both in `kept`, which becomes the script's argument. Throws Error if it has not.
Spawn spawnOfProgramsPython(const WatchFolder& folder, const Path& kept, std::uint32_t process, const char* script);

} // namespace umatscope
