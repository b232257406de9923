#pragma once

#include "engine/files/ImageSource.h"

namespace umatscope {

/// Ten seconds of bright cells that drift over a noisy ground, meet and part. Its end joins its start.
ImageSource openMovingSample();

} // namespace umatscope
