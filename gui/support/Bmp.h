#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

namespace umatscope {

/// Whether the first 18 bytes are a BMP's. "BM" alone starts many texts.
bool isBmp(std::string_view start);

/// Decodes through Qt, after the checks that Qt leaves out.
Decoded readBmp(Input& input);

} // namespace umatscope
