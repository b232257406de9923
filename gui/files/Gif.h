#pragma once

#include "gui/files/Decoded.h"
#include "gui/files/Input.h"

namespace umatscope {

/// Reads the first frame.
Decoded readGif(Input& input);

} // namespace umatscope
