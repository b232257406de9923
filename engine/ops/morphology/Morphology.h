#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

enum class Morphology : std::uint8_t { Erode, Dilate, Open, Close };

/// cv::morphologyEx on a mask, with MORPH_ELLIPSE. What lies beyond the border changes nothing.
Operation morphologyOperation(Morphology kind);

/// The columns of one row of an element, counted from its anchor.
struct Span {
    std::int32_t first;
    std::int32_t end;
};

/// From the top row, which lies `size / 2` above the anchor.
std::vector<Span> ellipseSpans(int size);

} // namespace umatscope
