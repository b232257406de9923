#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

namespace umatscope {

/// Reads a JP2 file or a bare code stream.
Decoded readJpeg2000(Input& input);

} // namespace umatscope
