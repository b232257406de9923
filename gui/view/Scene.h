#pragma once

#include "engine/ops/ThresholdParams.h"

#include <QRgb>

#include <span>

namespace umatscope {

/// An image as it is shown: `range` runs from black to white, and alpha is left out.
struct Layer {
    Image image;
    Range range;
    /// If it has pixels, those that differ from `reference` are tinted. With no reference, those that are not zero are.
    Image marked;
    Image reference;
    QRgb tint = 0;

    /// Writes the colours of the given columns of row `y`.
    void colours(int y, std::span<const int> columns, QRgb* out) const;
};

/// A binary result runs from 0 to maxval. The other types hold source values, and are shown over the source's range.
Layer resultLayer(const Image& picture, const ThresholdParams& params, const Range& sourceRange);

/// What the view shows: one layer, or two beside a divider.
struct Scene {
    Layer main;
    /// If it has pixels, it is shown left of the divider.
    Layer left;
    /// A share of the frame's width.
    double divider = 0.5;

    bool isSplit() const { return !left.image.empty(); }
    int dividerColumn(int frameWidth) const { return isSplit() ? static_cast<int>(divider * frameWidth) : 0; }
};

} // namespace umatscope
