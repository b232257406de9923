#pragma once

#include "gui/files/Decoded.h"
#include "gui/files/Input.h"

namespace umatscope {

/// Whether the first 18 bytes are a BMP's. "BM" alone starts many texts.
bool isBmp(const QByteArray& start);

/// Decodes through Qt, after the checks that Qt leaves out.
Decoded readBmp(Input& input);

} // namespace umatscope
