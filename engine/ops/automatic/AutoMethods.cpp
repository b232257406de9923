// A new method is one function and one row in the table at the end.

#include "engine/ops/automatic/AutoThresh.h"
#include "engine/ops/automatic/ImageJMethods.h"
#include "engine/ops/automatic/Otsu.h"
#include <utility>

namespace umatscope {
namespace {

/// The samples on one side of a split, with bins counted from the first occupied one. The sums are exact.
struct Class {
    std::uint64_t count = 0;
    std::uint64_t sum = 0;

    void add(const Bins& bins, int bin) {
        count += bins.counts[bin];
        sum += bins.counts[bin] * (bin - bins.first);
    }

    long double mean() const { return static_cast<long double>(sum) / static_cast<long double>(count); }
    Class operator-(const Class& part) const { return {count - part.count, sum - part.sum}; }
};

Class classUpTo(const Bins& bins, int last) {
    Class lower;
    for (int bin = bins.first; bin <= last; ++bin)
        lower.add(bins, bin);
    return lower;
}

/// The split with the highest `score(bin, lower, upper)`. Among equally good ones the lowest wins.
template <class Score>
int bestSplit(const Bins& bins, const Score& score) {
    constexpr long double tie = 1 + 64 * std::numeric_limits<long double>::epsilon();
    const Class all = classUpTo(bins, bins.last);
    Class lower;
    int best = bins.first;
    long double bestScore = 0;
    for (int bin = bins.first; bin < bins.last; ++bin) {
        if (bins.counts[bin] == 0)
            continue;
        lower.add(bins, bin);
        if (const long double value = score(bin, lower, all - lower); value > bestScore * tie) {
            bestScore = value;
            best = bin;
        }
    }
    return best;
}

long double countProduct(const Class& lower, const Class& upper) {
    return static_cast<long double>(lower.count) * static_cast<long double>(upper.count);
}

std::optional<int> yen(const Bins& bins) {
    // Each side's squares are summed from its own end, since a difference would lose the small ones.
    std::vector<long double> squaresFrom(bins.last + 2);
    for (int bin = bins.last; bin >= bins.first; --bin)
        squaresFrom[bin] = squaresFrom[bin + 1] + bins.at(bin) * bins.at(bin);
    long double squaresBelow = 0;
    return bestSplit(bins, [&](int bin, const Class& lower, const Class& upper) {
        squaresBelow += bins.at(bin) * bins.at(bin);
        return countProduct(lower, upper) * countProduct(lower, upper) / (squaresBelow * squaresFrom[bin + 1]);
    });
}

/// The ends, the ties and the final step outwards are OpenCV's.
std::optional<int> triangle(const Bins& bins) {
    const int peak = static_cast<int>(std::ranges::max_element(bins.counts) - bins.counts.begin());
    const int low = std::max(bins.first - 1, 0);
    const int high = std::min(bins.last + 1, static_cast<int>(bins.counts.size()) - 1);
    const int outwards = high - peak > peak - low ? 1 : -1;
    const int tail = outwards > 0 ? high : low;
    // OpenCV measures the distance from a line through the histogram's end, whatever the tail.
    const int origin = outwards > 0 ? static_cast<int>(bins.counts.size()) - 1 : 0;
    int farthest = tail;
    double greatest = 0;
    for (int bin = tail - outwards; bin != peak - outwards; bin -= outwards) {
        const double distance = bins.at(peak) * std::abs(bin - origin) - bins.at(bin) * std::abs(peak - tail);
        if (distance > greatest) {
            greatest = distance;
            farthest = bin;
        }
    }
    return farthest + outwards;
}

/// Li's iteration, on values that count from the lowest sample. `meansAt` gives those of the two classes.
template <class MeansAt>
long double settleLi(long double mean, double tolerance, const MeansAt& meansAt) {
    constexpr int mostRounds = 10'000;
    long double next = mean;
    for (int round = 0; round < mostRounds; ++round) {
        const long double current = next;
        const auto [back, fore] = meansAt(current);
        if (back > 0 && fore > back)
            next = (back - fore) / (std::log(back) - std::log(fore));
        if (std::abs(next - current) <= tolerance)
            break;
    }
    return next;
}

/// In bins from the first occupied one.
long double liOfBins(const Bins& bins, double tolerance) {
    const Class all = classUpTo(bins, bins.last);
    return settleLi(all.mean(), tolerance, [&](long double split) {
        const Class lower = classUpTo(bins, std::min(bins.first + static_cast<int>(split), bins.last - 1));
        return std::pair(lower.mean(), (all - lower).mean());
    });
}

std::optional<int> li(const Bins& bins) {
    return bins.first + static_cast<int>(liOfBins(bins, 0.5));
}

double liOfSamples(Samples& samples) {
    constexpr double spareBins = 4;
    const Histogram& histogram = samples.histogram();
    const double lowest = histogram.range.lowest;
    // The iteration takes about the same way on the samples as on the bins.
    const Bins bins{histogram.counts, 0, static_cast<int>(histogram.counts.size()) - 1};
    const auto start = static_cast<double>(classUpTo(bins, bins.last).mean());
    const auto end = static_cast<double>(liOfBins(bins, 0));
    samples.expectSplitsWithin({histogram.valueOf(std::min(start - 1, end - spareBins)),
                                histogram.valueOf(std::max(start + 1, end + spareBins))});

    const SplitSums all = samples.splitAt(histogram.valueOf(start));
    // scikit-image stops at half the smallest difference between any two values, for which neighbours stand in.
    const double tolerance = !isFloat(samples.histogram().depth) ? 0.5
                             : std::isfinite(all.smallestStep)   ? all.smallestStep / 2
                                                                 : 0;
    return static_cast<double>(lowest + settleLi(all.wholeMean() - lowest, tolerance, [&](long double split) {
                                   const SplitSums sides = samples.splitAt(static_cast<double>(lowest + split));
                                   return std::pair(sides.mean(0) - lowest, sides.mean(1) - lowest);
                               }));
}

std::optional<int> isoData(const Bins& bins) {
    const Class all = classUpTo(bins, bins.last);
    Class lower;
    for (int bin = bins.first; bin < bins.last; ++bin) {
        lower.add(bins, bin);
        if (bins.first + static_cast<int>((lower.mean() + (all - lower).mean()) / 2) == bin)
            return bin;
    }
    return std::nullopt;
}

std::optional<int> mean(const Bins& bins) {
    return bins.first + static_cast<int>(classUpTo(bins, bins.last).mean());
}

double meanOfSamples(Samples& samples) {
    return static_cast<double>(samples.splitAt(samples.histogram().range.highest).mean(0));
}

/// Where a curve turns from rising or level to falling. It stops looking at the third.
std::vector<std::ptrdiff_t> peaksOf(const std::vector<double>& curve) {
    std::vector<std::ptrdiff_t> peaks;
    bool rising = true;
    for (std::ptrdiff_t i = 0; i + 1 < std::ssize(curve) && peaks.size() < 3; ++i) {
        if (rising && curve[i + 1] < curve[i])
            peaks.push_back(i);
        rising = curve[i + 1] == curve[i] ? rising : curve[i + 1] > curve[i];
    }
    return peaks;
}

/// Whether three peaks clearly outlast so many passes of the mean of three, which together come close to a Gaussian.
/// That is the rule on 16 bits, where the passes themselves would take a second.
bool keepsThreePeaks(const std::vector<double>& curve, int passes) {
    constexpr double clearly = 1.001;
    constexpr std::ptrdiff_t spacing = 16;
    const double sigma = std::sqrt(passes * 2.0 / 3);
    const auto reach = static_cast<std::ptrdiff_t>(7 * sigma);
    const std::ptrdiff_t size = std::ssize(curve);
    if (size <= reach)
        return false;
    std::vector<double> weights(reach + 1);
    for (std::ptrdiff_t distance = 0; distance <= reach; ++distance)
        weights[distance] = std::exp(-std::pow(static_cast<double>(distance) / sigma, 2) / 2);
    int peaks = 0;
    bool isRising = true;
    double extreme = 0;
    for (std::ptrdiff_t middle = 0; middle < size && peaks < 3; middle += spacing) {
        double height = 0;
        for (std::ptrdiff_t at = middle - reach; at <= middle + reach; ++at)
            height += weights[std::abs(at - middle)] * curve[at < 0 ? -1 - at : std::min(at, 2 * size - 1 - at)];
        if (isRising ? height * clearly < extreme : height > extreme * clearly)
            peaks += std::exchange(isRising, !isRising) ? 1 : 0;
        extreme = isRising ? std::max(extreme, height) : std::min(extreme, height);
    }
    return peaks == 3;
}

std::optional<int> minimum(const Bins& bins) {
    constexpr int mostPasses = 9999;
    std::vector<double> curve(bins.counts.begin() + bins.first, bins.counts.begin() + bins.last + 1);
    if (keepsThreePeaks(curve, mostPasses))
        return std::nullopt;
    std::vector<double> smoother(curve.size());
    const std::size_t last = curve.size() - 1;
    for (int pass = 0; pass < mostPasses; ++pass) {
        // A running sum, as in SciPy's filter, whose rounding decides where a level stretch has its peak.
        double sum = curve[0] + curve[0] + curve[1];
        smoother[0] = sum / 3;
        for (std::size_t i = 1; i <= last; ++i) {
            sum += curve[std::min(i + 1, last)] - curve[std::max<std::size_t>(i, 2) - 2];
            smoother[i] = sum / 3;
        }
        curve.swap(smoother);
        const std::vector<std::ptrdiff_t> peaks = peaksOf(curve);
        if (peaks.size() < 2)
            break;
        if (peaks.size() == 2)
            return bins.first + static_cast<int>(std::min_element(curve.begin() + peaks[0], curve.begin() + peaks[1]) -
                                                 curve.begin());
    }
    return std::nullopt;
}

constexpr std::array methods{
    AutoMethod{"otsu", "Otsu", "Makes the two classes as different as possible.", otsu},
    AutoMethod{"triangle", "Triangle", "Finds the foot of one tall peak.", triangle},
    AutoMethod{"li", "Li", "Minimises the cross entropy with the result.", li, liOfSamples},
    AutoMethod{"yen", "Yen", "Maximises the correlation within both classes.", yen},
    AutoMethod{"isodata", "IsoData", "Lies halfway between the means of the two classes.", isoData},
    AutoMethod{"mean", "Mean", "Takes the mean of all samples.", mean, meanOfSamples},
    AutoMethod{"minimum", "Minimum", "Finds the valley between two peaks.", minimum},
    AutoMethod{"default", "ImageJ default", "Is IsoData without a towering peak and clipped samples.", imageJDefault},
    AutoMethod{"huang", "Huang", "Leaves the least doubt about each sample's class.", huang},
    AutoMethod{"intermodes", "Intermodes", "Lies halfway between two peaks.", intermodes},
    AutoMethod{"maxentropy", "MaxEntropy", "Maximises the entropy of both classes.", maxEntropy},
    AutoMethod{"minerror", "MinError", "Fits two Gaussians, and lies where they cross.", minError},
    AutoMethod{"moments", "Moments", "Keeps the image's first three moments in the result.", moments},
    AutoMethod{"percentile", "Percentile", "Selects half of the samples.", percentile},
    AutoMethod{"renyientropy", "RenyiEntropy", "Weighs three kinds of entropy against each other.", renyiEntropy},
    AutoMethod{"shanbhag", "Shanbhag", "Gives both classes the same fuzzy information.", shanbhag},
};

} // namespace

std::span<const AutoMethod> autoMethods() {
    return methods;
}

} // namespace umatscope
