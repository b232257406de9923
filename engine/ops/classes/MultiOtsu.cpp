#include "engine/ops/classes/Classes.h"
#include "engine/ops/threshold/ThresholdParams.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <utility>

namespace umatscope {
namespace {

/// Divides the occupied bins into classes with the greatest variance between them, one more class at a time.
class Division {
public:
    explicit Division(const Histogram& histogram) {
        for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
            if (histogram.counts[bin] == 0)
                continue;
            m_bins.push_back(bin);
            m_countsBefore.push_back(m_countsBefore.back() + histogram.counts[bin]);
            m_sumsBefore.push_back(m_sumsBefore.back() + histogram.counts[bin] * (bin - m_bins.front()));
        }
    }

    std::size_t size() const { return m_bins.size(); }

    /// The last bin of each class but the highest.
    std::vector<std::size_t> into(std::size_t classes) {
        const Ends lowest = settled(classes, Side::Lowest);
        const Ends highest = settled(classes, Side::Highest);
        m_best.assign(size() + 1, 0);
        for (std::size_t end = lowest[1]; end <= highest[1]; ++end)
            m_best[end] = scoreOf(0, end);
        std::vector<std::vector<std::uint32_t>> starts;
        for (std::size_t earlier = 1; earlier < classes; ++earlier) {
            m_fewer.swap(m_best);
            m_best.resize(size() + 1);
            extend(starts.emplace_back(size() + 1), lowest[earlier + 1], highest[earlier + 1], lowest[earlier],
                   highest[earlier]);
        }
        std::vector<std::size_t> lasts(classes - 1);
        std::size_t end = size();
        for (std::size_t split = lasts.size(); split-- > 0;) {
            end = starts[split][end];
            lasts[split] = m_bins[end - 1];
        }
        return lasts;
    }

private:
    /// For each number of classes from 0 on, the occupied bins that they hold together.
    using Ends = std::vector<std::size_t>;
    enum class Side : bool { Lowest, Highest };

    double meanOf(std::size_t first, std::size_t end) const {
        return static_cast<double>(m_sumsBefore[end] - m_sumsBefore[first]) /
               static_cast<double>(m_countsBefore[end] - m_countsBefore[first]);
    }

    /// Bounds the best division from one side. In that division each class ends halfway between its mean and the next
    /// one's. Moving the ends to those places keeps the order of two divisions, so ends that start at one side never
    /// pass it.
    Ends settled(std::size_t classes, Side side) const {
        // A bin that lies at such a place may belong to either class.
        const double doubt = side == Side::Lowest ? -1e-3 : 1e-3;
        Ends ends(classes + 1, size());
        for (std::size_t i = 0; i < classes; ++i)
            ends[i] = side == Side::Lowest || i == 0 ? i : size() - classes + i;
        for (Ends before; before != ends;) {
            before = ends;
            for (std::size_t i = 1; i < classes; ++i) {
                const double halfway = static_cast<double>(m_bins.front()) + doubt +
                                       (meanOf(ends[i - 1], ends[i]) + meanOf(ends[i], ends[i + 1])) / 2;
                const std::size_t end =
                    std::ranges::partition_point(m_bins,
                                                 [&](std::size_t bin) { return static_cast<double>(bin) < halfway; }) -
                    m_bins.begin();
                ends[i] = side == Side::Lowest ? std::clamp(end, ends[i], ends[i + 1] - 1)
                                               : std::clamp(end, ends[i - 1] + 1, ends[i]);
            }
        }
        return ends;
    }

    long double scoreOf(std::size_t first, std::size_t end) const {
        const auto sum = static_cast<long double>(m_sumsBefore[end] - m_sumsBefore[first]);
        return sum * sum / static_cast<long double>(m_countsBefore[end] - m_countsBefore[first]);
    }

    /// Finds where the last class starts, for each end from `firstEnd` to `lastEnd`. That start never moves back as
    /// the end moves on, so the answer for the middle one bounds those on both sides of it.
    void extend(std::vector<std::uint32_t>& starts, std::size_t firstEnd, std::size_t lastEnd, std::size_t firstStart,
                std::size_t lastStart) {
        if (firstEnd > lastEnd)
            return;
        constexpr long double tie = 1 + 16 * std::numeric_limits<long double>::epsilon();
        const std::size_t end = (firstEnd + lastEnd) / 2;
        m_best[end] = -1;
        for (std::size_t start = firstStart; start <= std::min(lastStart, end - 1); ++start) {
            if (const long double score = m_fewer[start] + scoreOf(start, end); score > m_best[end] * tie) {
                m_best[end] = score;
                starts[end] = start;
            }
        }
        extend(starts, firstEnd, end - 1, firstStart, starts[end]);
        extend(starts, end + 1, lastEnd, starts[end], lastStart);
    }

    std::vector<std::size_t> m_bins;
    std::vector<std::uint64_t> m_countsBefore{0};
    std::vector<std::uint64_t> m_sumsBefore{0};
    /// For each number of leading bins: their best score with the classes so far, and with one class less.
    std::vector<long double> m_best;
    std::vector<long double> m_fewer;
};

} // namespace

Chosen multiOtsu(const Histogram& histogram, int classes) {
    Division division(histogram);
    if (std::cmp_less(division.size(), classes))
        return {.values = {{"thresholds", NumberList(classes - 1, limits(histogram.depth).highest)}},
                .objection = fmt::format("{} classes need as many different values, and the histogram has {}", classes,
                                         division.size())};
    NumberList thresholds;
    for (const std::size_t bin : division.into(classes))
        thresholds.push_back(effectiveThresh(histogram.depth, histogram.valueOf(static_cast<double>(bin))));
    return {{{"thresholds", thresholds}}};
}

} // namespace umatscope
