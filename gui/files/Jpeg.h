#pragma once

#include "gui/files/Decoded.h"
#include "gui/files/Input.h"

namespace umatscope {

Decoded readJpeg(Input& input);

} // namespace umatscope
