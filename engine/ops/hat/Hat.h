#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

enum class Hat : bool { Top, Black };

/// cv::morphologyEx with MORPH_TOPHAT or MORPH_BLACKHAT and a square.
Operation hatOperation(Hat hat);

} // namespace umatscope
