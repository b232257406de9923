#pragma once

#include "engine/ops/histogram/SplitSums.h"

#include <vector>

namespace umatscope {

/// The samples within a narrow range, sorted into buckets. From the sums at one split they give those at any other in
/// that range, without a further pass over the image.
class NearSplits {
public:
    /// For s32 and f32, whose sums within a bucket a double holds. The pieces are those of validSamples.
    NearSplits(std::span<const Image> pieces, const Range& range);

    bool covers(double split) const { return split >= m_range.lowest && split <= m_range.highest; }
    /// `known` are the image's sums at the split `from`. It must cover both splits.
    SplitSums moved(SplitSums known, double from, double to) const;

private:
    struct Tally {
        std::int64_t count = 0;
        long double sum = 0;
    };
    struct Piece {
        /// One row, in the order of the buckets.
        Image samples;
        /// Of the buckets before each, and at the end of all.
        std::vector<Tally> before;
    };

    std::size_t bucketOf(double sample) const { return static_cast<int>((sample - m_range.lowest) * m_scale); }
    template <class T>
    Piece sorted(const Image& piece) const;
    Tally upTo(double split) const;

    Range m_range;
    double m_scale;
    std::vector<Piece> m_pieces;
};

} // namespace umatscope
