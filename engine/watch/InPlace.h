#pragma once

#include "engine/watch/Messages.h"

namespace umatscope {

/// Whether one of OpenCV's kernels that read other pixels than they write has the same image as source and result.
/// For any other kernel the arguments cannot show that this is wrong.
bool overwritesItsSource(const LaunchBegun& launch);

} // namespace umatscope
