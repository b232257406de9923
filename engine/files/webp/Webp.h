#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

namespace umatscope {

/// Reads the first frame.
Decoded readWebp(Input& input);

/// For the start of a WebP file or of one of its frames.
Coding webpCodingOf(std::string_view bytes);

} // namespace umatscope
