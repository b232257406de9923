#pragma once

#include "gui/files/Decoded.h"
#include "gui/files/Input.h"

namespace umatscope {

Decoded readPng(Input& input);

/// The depth must be u8 or u16.
void writePng(const Image& image, QIODevice& output);

} // namespace umatscope
