#pragma once

#include "engine/ops/histogram/Samples.h"
#include <functional>
#include <optional>

namespace umatscope {

/// Samples that come to the host in pieces: the valid ones of an image with no-data pixels, or those of every page of a
/// stack.
class PieceSamples final : public Samples {
public:
    using Visit = std::function<void(std::span<const Image> pieces)>;
    /// Hands every piece to `visit`, as often as it is called.
    using Walk = std::function<void(const Visit& visit)>;

    PieceSamples(Depth depth, Walk walk) : m_depth(depth), m_walk(std::move(walk)) {}

    const Histogram& histogram() override;
    SplitSums splitAt(double value) override;
    /// The lowest and highest finite sample, or 0 to 0 if there is none.
    Range range() const;
    Histogram countWithin(const Range& range) const;
    SplitSums splitBy(const SplitRule& rule) const;

    static PieceSamples of(Depth depth, std::vector<Image> pieces);

private:
    /// Has all cores `measure` the pieces, and `join` their answers in order.
    template <class Measure, class Join>
    void gather(const Measure& measure, const Join& join) const;

    Depth m_depth;
    Walk m_walk;
    std::optional<Histogram> m_histogram;
};

} // namespace umatscope
