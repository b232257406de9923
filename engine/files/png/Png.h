#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

#include "engine/files/SavedPage.h"
#include <ostream>

namespace umatscope {

Decoded readPng(Input& input);

/// The depth must be u8 or u16.
void writePng(const SavedPage& page, std::ostream& output);

} // namespace umatscope
