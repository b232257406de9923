#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

namespace umatscope {

/// Reads the primary image of a HEIC or AVIF file, cropped and turned as the file asks.
Decoded readHeif(Input& input);

} // namespace umatscope
