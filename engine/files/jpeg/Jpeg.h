#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

namespace umatscope {

Decoded readJpeg(Input& input);

} // namespace umatscope
