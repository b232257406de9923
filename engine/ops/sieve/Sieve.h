#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

// The operations that label a mask, and keep or drop each object whole.

/// SciPy's binary_fill_holes.
Operation fillHolesOperation();
Operation minAreaOperation();
Operation clearBorderOperation();
/// scikit-image's apply_hysteresis_threshold.
Operation hysteresisOperation();

} // namespace umatscope
