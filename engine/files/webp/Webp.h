#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

namespace umatscope {

/// Reads the first frame.
Decoded readWebp(Input& input);

} // namespace umatscope
