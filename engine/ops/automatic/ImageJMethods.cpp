#include "engine/ops/automatic/ImageJMethods.h"
#include "engine/base/Parallel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace umatscope {

namespace {

/// The sums of one term over the bins on either side of every split. Each side is summed from its own end, since a
/// difference would lose small terms.
class Sides {
public:
    template <class Term>
    Sides(const Bins& bins, const Term& term) : m_upTo(bins.counts.size()), m_beyond(bins.counts.size()) {
        const auto termOf = [&](std::size_t bin) {
            return bins.counts[bin] > 0 ? term(static_cast<double>(bin), static_cast<double>(bins.counts[bin])) : 0.0;
        };
        for (std::size_t bin = 0; bin < m_upTo.size(); ++bin)
            m_upTo[bin] = (bin > 0 ? m_upTo[bin - 1] : 0) + termOf(bin);
        for (std::size_t bin = m_upTo.size() - 1; bin > 0; --bin)
            m_beyond[bin - 1] = m_beyond[bin] + termOf(bin);
    }

    double upTo(int bin) const { return m_upTo[bin]; }
    double beyond(int bin) const { return m_beyond[bin]; }
    double all() const { return m_upTo.back(); }

private:
    std::vector<double> m_upTo;
    std::vector<double> m_beyond;
};

Sides momentOf(const Bins& bins, int order) {
    return {bins, [order](double bin, double count) { return count * std::pow(bin, order); }};
}

std::vector<int> occupiedOf(const Bins& bins) {
    std::vector<int> occupied;
    for (int bin = bins.first; bin <= bins.last; ++bin) {
        if (bins.counts[bin] > 0)
            occupied.push_back(bin);
    }
    return occupied;
}

/// The lowest of every `stride`-th split that have the least cost, as an index.
/// A call of `cost` takes about as long as copying `bytesRead` bytes, which decides how the cores share the calls.
template <class Cost>
std::size_t cheapest(std::span<const int> splits, const Cost& cost, std::size_t bytesRead = 256,
                     std::size_t stride = 1) {
    std::vector<double> costs((splits.size() + stride - 1) / stride);
    inBands(static_cast<int>(costs.size()), bytesRead, [&](int first, int end) {
        for (int index = first; index < end; ++index)
            costs[index] = cost(splits[index * stride]);
    });
    std::size_t best = 0;
    double least = HUGE_VAL;
    for (std::size_t index = 0; index < costs.size(); ++index) {
        if (costs[index] < least)
            std::tie(least, best) = std::pair(costs[index], index * stride);
    }
    return best;
}

template <class Cost>
int cheapestSplit(const Bins& bins, const Cost& cost) {
    const std::vector<int> occupied = occupiedOf(bins);
    return occupied[cheapest(std::span(occupied).first(occupied.size() - 1), cost)];
}

/// For a cost that walks over all bins. Among more than 1024 splits it narrows down from a coarse search.
template <class Cost>
int narrowDown(std::span<const int> splits, const Cost& cost) {
    const std::size_t bytesRead = 256 * (splits.size() + 1);
    const std::size_t atOnce = splits.size() <= 1024 ? splits.size() : 64;
    while (splits.size() > atOnce) {
        const std::size_t stride = (splits.size() + atOnce - 1) / atOnce;
        const std::size_t best = cheapest(splits, cost, bytesRead, stride);
        splits = splits.first(std::min(splits.size(), best + stride)).subspan(best - std::min(best, stride - 1));
    }
    return splits[cheapest(splits, cost, bytesRead)];
}

/// The split whose two classes have the most Rényi entropy of an order other than 1.
int mostEntropic(const Bins& bins, const Sides& counts, double order) {
    const Sides powers(bins, [order](double, double count) { return std::pow(count, order); });
    return cheapestSplit(bins, [&](int split) {
        return (std::log(powers.upTo(split) * powers.beyond(split)) -
                order * std::log(counts.upTo(split) * counts.beyond(split))) /
               (order - 1);
    });
}

/// Huang's entropy of a sample, by its distance from the mean of its class.
class Doubt {
public:
    explicit Doubt(int span) : m_span(span), m_table(span + 2) {
        for (int distance = nearBins; distance < std::ssize(m_table); ++distance)
            m_table[distance] = exactly(distance);
    }

    double operator()(double distance) const {
        const auto whole = static_cast<int>(distance);
        return whole < nearBins ? exactly(distance)
                                : m_table[whole] + (distance - whole) * (m_table[whole + 1] - m_table[whole]);
    }

private:
    /// Farther out the curve is so straight that a table serves, which spares millions of logarithms on 16 bits.
    static constexpr int nearBins = 256;

    double exactly(double distance) const {
        const double belonging = 1 / (1 + distance / m_span);
        return belonging > 0.999999 ? 0 : -belonging * std::log(belonging) - (1 - belonging) * std::log1p(-belonging);
    }

    int m_span;
    std::vector<double> m_table;
};

/// Shanbhag's information of the class that ends with each of these bins, which start at one end of the histogram.
/// A sample adds -log(1 - x), where x is at most 1/2, so a short series serves, whose terms carry over to the next bin.
std::vector<double> informationUpTo(const Bins& bins, const std::vector<int>& fromTheEnd) {
    std::array<double, 48> terms{};
    std::vector<double> information(bins.counts.size());
    double fartherOut = 0;
    for (const int bin : fromTheEnd) {
        const double inClass = fartherOut + bins.at(bin);
        const double kept = fartherOut / inClass;
        double keptPower = 1;
        double halfPower = 1;
        for (std::size_t order = 1; order <= terms.size(); ++order) {
            keptPower *= kept;
            halfPower /= 2;
            double& term = terms.at(order - 1);
            term = (term + bins.at(bin)) * keptPower;
            information[bin] += term * halfPower / (static_cast<double>(order) * inClass);
        }
        fartherOut = inClass;
    }
    return information;
}

/// How many bins make one level of 8 bits.
int binsPerLevel(const Bins& bins) {
    return (bins.last - bins.first) / 256 + 1;
}

} // namespace

std::optional<int> imageJDefault(const Bins& bins) {
    // A towering peak is cut down, and both ends of the scale, where samples are clipped, are left out.
    std::vector<std::uint64_t> kept(bins.counts.begin(), bins.counts.end());
    std::uint64_t& peak = *std::ranges::max_element(kept);
    const std::uint64_t tallest = std::exchange(peak, 0);
    const std::uint64_t second = std::ranges::max(kept);
    peak = second > 0 && tallest > 2 * second ? second + second / 2 : tallest;
    kept.front() = kept.back() = 0;

    const Bins inner{kept, bins.first, bins.last};
    const std::vector<int> occupied = occupiedOf(inner);
    if (occupied.size() < 2)
        return static_cast<int>(kept.size() / 2);
    const Sides counts = momentOf(inner, 0);
    const Sides sums = momentOf(inner, 1);
    for (int split = occupied.front();; ++split) {
        const double middle = (sums.upTo(split) / counts.upTo(split) + sums.beyond(split) / counts.beyond(split)) / 2;
        if (split + 2 > middle || split + 2 >= occupied.back())
            return static_cast<int>(std::lround(middle));
    }
}

std::optional<int> huang(const Bins& bins) {
    const Sides counts = momentOf(bins, 0);
    const Sides sums = momentOf(bins, 1);
    const std::vector<int> occupied = occupiedOf(bins);
    const Doubt doubtAt(bins.last - bins.first);
    const auto fuzziness = [&](int split) {
        const double darkMean = sums.upTo(split) / counts.upTo(split);
        const double brightMean = sums.beyond(split) / counts.beyond(split);
        double total = 0;
        for (const int bin : occupied)
            total += bins.at(bin) * doubtAt(std::abs(bin - (bin <= split ? darkMean : brightMean)));
        return total;
    };
    return narrowDown(std::span(occupied).first(occupied.size() - 1), fuzziness);
}

std::optional<int> intermodes(const Bins& bins) {
    constexpr int mostPasses = 10'000;
    // Smoothing would take too long to cross more than 256 bins. An empty one stands at each end.
    const int merged = binsPerLevel(bins);
    std::vector<double> curve((bins.last - bins.first) / merged + 3);
    for (int bin = bins.first; bin <= bins.last; ++bin)
        curve[(bin - bins.first) / merged + 1] += bins.at(bin);
    std::vector<double> smoother(curve.size());
    for (int pass = 0; pass <= mostPasses; ++pass) {
        std::vector<int> peaks;
        for (int i = 2; i + 2 < std::ssize(curve); ++i) {
            if (curve[i] > std::max(curve[i - 1], curve[i + 1]))
                peaks.push_back(i - 1);
        }
        if (peaks.size() == 2)
            return bins.first + ((peaks[0] + peaks[1] + 1) * merged - 1) / 2;
        for (std::size_t i = 1; i + 1 < curve.size(); ++i)
            smoother[i] = (curve[i - 1] + curve[i] + curve[i + 1]) / 3;
        curve.swap(smoother);
    }
    return std::nullopt;
}

std::optional<int> maxEntropy(const Bins& bins) {
    const Sides counts = momentOf(bins, 0);
    const Sides logs(bins, [](double, double count) { return count * std::log(count); });
    return cheapestSplit(bins, [&](int split) {
        return logs.upTo(split) / counts.upTo(split) + logs.beyond(split) / counts.beyond(split) -
               std::log(counts.upTo(split) * counts.beyond(split));
    });
}

std::optional<int> minError(const Bins& bins) {
    constexpr int mostRounds = 10'000;
    const Sides counts = momentOf(bins, 0);
    const Sides sums = momentOf(bins, 1);
    const Sides squares = momentOf(bins, 2);
    auto split = static_cast<int>(sums.all() / counts.all());
    // Each round fits a Gaussian to either class, and moves the split to where the two cross.
    for (int round = 0; round < mostRounds && split >= bins.first && split < bins.last; ++round) {
        const double darkMean = sums.upTo(split) / counts.upTo(split);
        const double brightMean = sums.beyond(split) / counts.beyond(split);
        const double darkVariance = squares.upTo(split) / counts.upTo(split) - darkMean * darkMean;
        const double brightVariance = squares.beyond(split) / counts.beyond(split) - brightMean * brightMean;
        const double odds = counts.beyond(split) / counts.upTo(split);
        const double square = 1 / darkVariance - 1 / brightVariance;
        const double linear = darkMean / darkVariance - brightMean / brightVariance;
        // The decimal logarithm is ImageJ's, where the paper has the natural one.
        const double constant = darkMean * darkMean / darkVariance - brightMean * brightMean / brightVariance +
                                std::log10(odds * odds * darkVariance / brightVariance);
        const double crossing = std::floor((linear + std::sqrt(linear * linear - square * constant)) / square);
        if (!std::isfinite(crossing) || crossing == split)
            break;
        split = static_cast<int>(std::clamp<double>(crossing, 0, static_cast<double>(bins.counts.size() - 1)));
    }
    return split;
}

std::optional<int> moments(const Bins& bins) {
    const Sides counts = momentOf(bins, 0);
    const double mean = momentOf(bins, 1).all() / counts.all();
    const auto central = [&](int order) {
        return Sides(bins, [&](double bin, double count) { return count * std::pow(bin - mean, order); }).all() /
               counts.all();
    };
    // Two levels keep the first three moments if the darker one has this share.
    const double skewness = central(3) / std::pow(central(2), 1.5);
    const double darkShare = 0.5 + skewness / (2 * std::sqrt(skewness * skewness + 4));
    int split = bins.first;
    while (split + 1 < bins.last && counts.upTo(split) <= darkShare * counts.all())
        ++split;
    return split;
}

std::optional<int> percentile(const Bins& bins) {
    const Sides counts = momentOf(bins, 0);
    return cheapestSplit(bins, [&](int split) { return std::abs(counts.upTo(split) / counts.all() - 0.5); });
}

std::optional<int> renyiEntropy(const Bins& bins) {
    const Sides counts = momentOf(bins, 0);
    std::array splits{mostEntropic(bins, counts, 0.5), maxEntropy(bins).value_or(0), mostEntropic(bins, counts, 2)};
    std::ranges::sort(splits);
    // What lies between the three is shared out among them, and most goes to one that stands apart.
    const bool lowAreNear = splits[1] - splits[0] <= 5 * binsPerLevel(bins);
    const bool highAreNear = splits[2] - splits[1] <= 5 * binsPerLevel(bins);
    const std::array quarters = lowAreNear == highAreNear ? std::array{1, 2, 1}
                                : lowAreNear              ? std::array{0, 1, 3}
                                                          : std::array{3, 1, 0};
    const double between = counts.upTo(splits[2]) - counts.upTo(splits[0]);
    return static_cast<int>((splits[0] * counts.upTo(splits[0]) + splits[2] * counts.beyond(splits[2]) +
                             between / 4 * std::inner_product(splits.begin(), splits.end(), quarters.begin(), 0)) /
                            counts.all());
}

std::optional<int> shanbhag(const Bins& bins) {
    const std::vector<int> occupied = occupiedOf(bins);
    const std::vector<double> dark = informationUpTo(bins, occupied);
    const std::vector<double> bright = informationUpTo(bins, {occupied.rbegin(), occupied.rend()});
    return cheapestSplit(
        bins, [&](int split) { return std::abs(dark[split] - bright[*std::ranges::upper_bound(occupied, split)]); });
}

} // namespace umatscope
