#pragma once

#include "engine/ops/histogram/Histogram.h"

namespace umatscope {

/// The samples of a step's input within its region, wherever they lie. It is all that a Choose operation sees.
class Samples {
public:
    virtual const Histogram& histogram() = 0;

protected:
    ~Samples() = default;
};

} // namespace umatscope
