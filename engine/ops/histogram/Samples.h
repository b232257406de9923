#pragma once

#include "engine/ops/histogram/Histogram.h"
#include "engine/ops/histogram/SplitSums.h"

namespace umatscope {

/// The samples of a step's input within its region, wherever they lie. It is all that a Choose operation sees.
class Samples {
public:
    virtual ~Samples() = default;

    virtual const Histogram& histogram() = 0;

    /// One more pass over binned data, whose histogram has lost the samples' values.
    virtual SplitSums splitAt(double value) = 0;
    /// Says that many splits within that range may follow.
    virtual void expectSplitsWithin(const Range& /*range*/) {}
};

} // namespace umatscope
