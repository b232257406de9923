#pragma once

#include "engine/watch/Summary.h"
#include "engine/watch/WatchFolder.h"
#include "engine/watch/profile/Frames.h"

namespace umatscope {

/// What holds for the record as a whole: why it holds no OpenCL call, what the trials have left, and calls that it
/// lacks. `layerUse` is unknown for a record that is opened later.
std::vector<std::string> remarksOn(const Summary& summary, const Frames& frames, std::optional<LayerUse> layerUse);

} // namespace umatscope
