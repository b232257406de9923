#pragma once

#include "engine/ops/threshold/ThresholdParams.h"

#include <QPolygonF>

namespace umatscope {

/// What a threshold makes of each input value.
struct TransferCurve {
    /// Input against output: the two ends of the line up to thresh, and then those of the line above it.
    QPolygonF points;
    /// The outputs that a plot of it spans.
    Range outputs;
    /// The value that one side of thresh becomes, which is the one that the type is known by.
    double constant = 0;
    bool isConstantAbove = true;

    /// `inputs` are the values that the plot spans, and `maxvals` the least outputs that it spans for a binary type.
    static TransferCurve of(const ThresholdParams& params, const Range& inputs, const Range& maxvals);
};

} // namespace umatscope
