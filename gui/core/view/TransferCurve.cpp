#include "gui/core/view/TransferCurve.h"

#include "engine/ops/threshold/HostThreshold.h"

#include <algorithm>
#include <cmath>

namespace umatscope {

TransferCurve TransferCurve::of(const ThresholdParams& params, const Range& inputs, const Range& maxvals) {
    using enum ThresholdType;
    const double edge = std::clamp(params.thresh, inputs.lowest, inputs.highest);
    const std::array corners{inputs.lowest, edge, std::nextafter(edge, HUGE_VAL), inputs.highest};
    Image samples({static_cast<int>(corners.size()), 1, 1, Depth::F64});
    std::ranges::copy(corners, samples.row<double>(0).begin());
    const Image results = hostThreshold(samples, params);

    const bool writesMaxval = params.type == Binary || params.type == BinaryInv;
    TransferCurve curve{.outputs = writesMaxval ? maxvals : inputs,
                        .constant = writesMaxval           ? params.maxval
                                    : params.type == Trunc ? params.thresh
                                                           : 0,
                        .isConstantAbove = params.type != BinaryInv && params.type != ToZero};
    for (int corner = 0; corner < results.width(); ++corner) {
        const double result = results.at(corner, 0);
        curve.points << QPointF(samples.at(corner, 0), result);
        if (std::isfinite(result))
            curve.outputs = {std::min(curve.outputs.lowest, result), std::max(curve.outputs.highest, result)};
    }
    return curve;
}

} // namespace umatscope
