#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

namespace umatscope {

/// Reads the first frame.
Decoded readGif(Input& input);

} // namespace umatscope
