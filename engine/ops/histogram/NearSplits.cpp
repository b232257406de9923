#include "engine/ops/histogram/NearSplits.h"

#include "engine/base/Parallel.h"

namespace umatscope {
namespace {

constexpr std::size_t buckets = 512;

} // namespace

template <class T>
NearSplits::Piece NearSplits::sorted(const Image& piece) const {
    std::vector<T> within;
    std::vector<T> ofRow(piece.shape().rowSamples());
    const auto [lowest, highest] = m_range;
    for (int y = 0; y < piece.height(); ++y) {
        // A branch would be taken at random.
        std::size_t found = 0;
        for (const T sample : piece.row<T>(y)) {
            ofRow[found] = sample;
            found += static_cast<std::size_t>(sample >= lowest) & static_cast<std::size_t>(sample <= highest);
        }
        within.insert(within.end(), ofRow.begin(), ofRow.begin() + static_cast<std::ptrdiff_t>(found));
    }

    std::vector<std::int64_t> places(buckets);
    std::vector<double> sums(buckets);
    for (const T sample : within) {
        ++places[bucketOf(sample)];
        sums[bucketOf(sample)] += sample;
    }
    Piece made{Image({static_cast<int>(within.size() + 1), 1, 1, piece.depth()}), {Tally()}};
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
        const Tally before = made.before.back();
        made.before.push_back({before.count + std::exchange(places[bucket], before.count), before.sum + sums[bucket]});
    }
    const std::span<T> samples = made.samples.row<T>(0);
    for (const T sample : within)
        samples[places[bucketOf(sample)]++] = sample;
    return made;
}

NearSplits::NearSplits(std::span<const Image> pieces, const Range& range)
    : m_range(range), m_scale(range.highest > range.lowest ? (buckets - 1) / (range.highest - range.lowest) : 0),
      m_pieces(pieces.size()) {
    inParallel(pieces.size(), [&](std::size_t index, std::size_t /*worker*/) {
        const Image& piece = pieces[index];
        m_pieces[index] = piece.depth() == Depth::F32 ? sorted<float>(piece) : sorted<std::int32_t>(piece);
    });
}

NearSplits::Tally NearSplits::upTo(double split) const {
    const std::size_t bucket = bucketOf(split);
    Tally all;
    for (const auto& [samples, before] : m_pieces) {
        Tally own = before[bucket];
        visitDepth(samples.depth(), [&, &row = samples, end = before[bucket + 1].count]<class T>(T) {
            double sum = 0;
            for (const T sample : row.template row<T>(0).first(end).subspan(own.count)) {
                own.count += sample <= split ? 1 : 0;
                sum += sample <= split ? sample : T{};
            }
            own.sum += sum;
        });
        all = {all.count + own.count, all.sum + own.sum};
    }
    return all;
}

SplitSums NearSplits::moved(SplitSums known, double from, double to) const {
    const Tally before = upTo(from);
    const Tally after = upTo(to);
    known.counts[0] += after.count - before.count;
    known.counts[1] -= after.count - before.count;
    known.sums[0] += after.sum - before.sum;
    known.sums[1] -= after.sum - before.sum;
    return known;
}

} // namespace umatscope
