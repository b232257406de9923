#pragma once

#include "engine/ops/Operation.h"
#include "engine/ops/histogram/Histogram.h"

namespace umatscope {

/// Chooses `thresholds` for the next one.
Operation multiOtsuOperation();
/// Writes even steps from 0 to maxval for the classes between thresholds. A threshold belongs to the class below it.
Operation classesOperation();

/// The last value of each class but the highest. Throws if the histogram has fewer values than classes.
Chosen multiOtsu(const Histogram& histogram, int classes);

} // namespace umatscope
