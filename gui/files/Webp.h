#pragma once

#include "gui/files/Decoded.h"
#include "gui/files/Input.h"

namespace umatscope {

/// Reads the first frame.
Decoded readWebp(Input& input);

} // namespace umatscope
