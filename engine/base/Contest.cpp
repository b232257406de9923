#include "engine/base/Contest.h"

#include "engine/base/Statistics.h"

#include <array>
#include <cmath>

namespace umatscope {
namespace {

constexpr double leastRatio = 1.04;
/// A few rounds of a slow kernel are enough if each is won by this much.
constexpr double plainRatio = 1.5;
constexpr double rareChance = 0.01;

/// The chance of at least that many heads from a fair coin.
double chanceOfWinning(std::size_t wins, std::size_t rounds) {
    double chance = 0;
    double exactly = std::pow(0.5, static_cast<double>(rounds));
    for (std::size_t losses = 0; losses + wins <= rounds; ++losses) {
        chance += exactly;
        exactly *= static_cast<double>(rounds - losses) / static_cast<double>(losses + 1);
    }
    return chance;
}

bool beats(const std::vector<double>& winner, const std::vector<double>& loser) {
    std::vector<double> ratios(winner.size());
    for (std::size_t round = 0; round < winner.size(); ++round)
        ratios[round] = winner[round] > 0 ? loser[round] / winner[round] : 1;
    const auto wins = static_cast<std::size_t>(std::ranges::count_if(ratios, [](double ratio) { return ratio > 1; }));
    return (ratios.size() >= 3 && std::ranges::min(ratios) >= plainRatio) ||
           (median(ratios) >= leastRatio && median(loser) >= leastRatio * median(winner) &&
            chanceOfWinning(wins, ratios.size()) < rareChance);
}

} // namespace

Contest Contest::of(const std::vector<double>& times, const std::vector<double>& baseline) {
    return {median(times), median(baseline),
            beats(times, baseline)   ? Verdict::Faster
            : beats(baseline, times) ? Verdict::Slower
                                     : Verdict::NoDifference};
}

std::string_view name(Contest::Verdict verdict) {
    constexpr std::array names{"no difference", "faster", "slower"};
    return names.at(static_cast<std::size_t>(verdict));
}

} // namespace umatscope
