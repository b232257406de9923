#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

namespace umatscope {

/// Decodes through Qt, after the checks that Qt leaves out.
Decoded readBmp(Input& input);

} // namespace umatscope
