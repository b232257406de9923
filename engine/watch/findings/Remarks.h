#pragma once

#include "engine/watch/Summary.h"

namespace umatscope {

/// What limits the record as a whole: calls that it lacks, or why it holds no OpenCL call.
/// `hasLoadedLayer` is unknown for a record that is opened later.
std::vector<std::string> remarksOn(const Summary& summary, std::optional<bool> hasLoadedLayer);

} // namespace umatscope
