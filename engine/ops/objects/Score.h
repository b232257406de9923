#pragma once

#include "engine/ops/objects/Objects.h"

namespace umatscope {

/// The objects that an image really has.
struct Truth {
    std::vector<ObjectRun> runs;
    std::size_t objects = 0;
    /// 0 and 255.
    Image mask;
    /// Where the truth says nothing. It can be empty.
    Image noDataMask;

    /// An image with one value beside 0 is a mask, whose objects are what hangs together. In any other, each value or
    /// colour beside 0 is one object. The image must be 0 in its no-data pixels, and hold no NaN.
    static Truth of(const Image& image, const Image& noDataMask, Connectivity connectivity);
    /// Throws Error with both sizes.
    void requireSizeOf(const Shape& image) const;
};

struct Score {
    // These three count pixels.
    double dice = 0;
    double precision = 0;
    double recall = 0;
    /// Two objects match where they share more than half of their union.
    double objectF1 = 0;
    // Each true object counts as one of the next three.
    std::size_t matched = 0;
    /// It has no match, and most of it lies in a found object that holds most of another true one too.
    std::size_t merged = 0;
    std::size_t missed = 0;
    /// The found objects that neither match a true one nor merge several.
    std::size_t extra = 0;

    std::size_t trueObjects() const { return matched + merged + missed; }
};

/// `found` comes from runsStep. What lies in the image's `noDataMask`, which can be empty, or in the truth's counts on
/// neither side.
Score scoreOf(const Table& found, const Truth& truth, const Image& noDataMask);

} // namespace umatscope
