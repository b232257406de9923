#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// A step of the local method gaussian, for one channel of u8, in a slower form that rounds as OpenCV does where
/// `SystemTraits::fusesProducts` holds. It has no host version.
Step roundingAsOpenCv(Step gaussian);

} // namespace umatscope
