#include "engine/ops/histogram/PieceSamples.h"

#include "engine/base/Parallel.h"

namespace umatscope {

PieceSamples PieceSamples::of(Depth depth, std::vector<Image> pieces) {
    return {depth, [all = std::move(pieces)](const Visit& visit) { visit(all); }};
}

template <class Measure, class Join>
void PieceSamples::gather(const Measure& measure, const Join& join) const {
    m_walk([&](std::span<const Image> pieces) {
        makeInOrder(
            pieces.size(), [&](std::size_t piece) { return measure(pieces[piece]); },
            [&](std::size_t, const auto& answer) { join(answer); });
    });
}

Range PieceSamples::range() const {
    std::optional<Range> whole;
    gather(finiteRangeIfAny, [&](const std::optional<Range>& part) { widen(whole, part); });
    return whole.value_or(Range());
}

Histogram PieceSamples::countWithin(const Range& range) const {
    Histogram whole = emptyHistogram(m_depth, range);
    gather(
        [&](const Image& piece) {
            Histogram part = emptyHistogram(m_depth, range);
            addSamples(part, piece);
            return part;
        },
        [&](const Histogram& part) {
            std::ranges::transform(whole.counts, part.counts, whole.counts.begin(), std::plus());
            whole.nonFinite += part.nonFinite;
        });
    return whole;
}

const Histogram& PieceSamples::histogram() {
    if (!m_histogram)
        m_histogram = countWithin(Histogram::isBinned(m_depth) ? range() : Range());
    return *m_histogram;
}

SplitSums PieceSamples::splitBy(const SplitRule& rule) const {
    SplitSums whole;
    gather([&](const Image& piece) { return hostSplitSums(piece, rule); },
           [&](const SplitSums& part) {
               std::ranges::transform(whole.counts, part.counts, whole.counts.begin(), std::plus());
               std::ranges::transform(whole.sums, part.sums, whole.sums.begin(), std::plus());
               whole.smallestStep = std::min(whole.smallestStep, part.smallestStep);
           });
    return whole;
}

SplitSums PieceSamples::splitAt(double value) {
    const Range& held = histogram().range;
    return splitBy({m_depth, held, std::clamp(value, held.lowest, held.highest)});
}

} // namespace umatscope
