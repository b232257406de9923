#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

#include <ostream>

namespace umatscope {

Decoded readPng(Input& input);

/// The depth must be u8 or u16.
void writePng(const Image& image, std::ostream& output);

} // namespace umatscope
