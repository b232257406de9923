#include "gui/program/swap/SwapTimes.h"

#include "engine/base/Statistics.h"
#include "gui/core/Format.h"

namespace umatscope {

SwapTimes::SwapTimes(const Frames& frames, const Profile& profile, const std::vector<KernelSwapped>& swaps) {
    constexpr std::size_t mostBars = 90;
    constexpr std::size_t mostTimes = 200;
    std::vector<KernelSwapped> done;
    std::ranges::copy_if(swaps, std::back_inserter(done),
                         [](const KernelSwapped& swap) { return swap.problem.empty() && swap.unevenWidth == 0; });
    isSwapped = !done.empty() && done.back().number != 0;
    const auto latest =
        std::ranges::find_if(swaps.rbegin(), swaps.rend(), [](const KernelSwapped& swap) { return swap.number != 0; });
    problem = latest != swaps.rend() ? qs(latest->problem).section('\n', 0, 1).replace('\n', ' ') : "";

    // From the newest frame back, so that each kind keeps its latest stretch. The last frame may not have ended.
    std::array<std::optional<std::ptrdiff_t>, 2> stretches;
    for (std::size_t index = frames.all.size();
         index-- > 2 && (bars.size() < mostBars || original.size() < mostTimes);) {
        const ProgramFrame& frame = frames.all[index - 1];
        const double startMs = profile.calls()[frame.firstCall].startMs;
        const auto next = std::ranges::upper_bound(done, startMs, {}, &KernelSwapped::atMs);
        const bool isOurs = next != done.begin() && std::prev(next)->number != 0;
        if (frame.compileMs > 0 || (next != done.end() && next->atMs < startMs + frame.ms))
            continue;
        if (bars.size() < mostBars)
            bars.insert(bars.begin(), {frame.ms, isOurs});
        std::optional<std::ptrdiff_t>& stretch = stretches.at(isOurs ? 1 : 0);
        stretch = stretch.value_or(next - done.begin());
        if (std::vector<double>& times = isOurs ? swapped : original;
            stretch == next - done.begin() && times.size() < mostTimes)
            times.push_back(frame.ms);
    }
}

/// These were not measured in turns, so a gain counts only if the middle halves of both lie apart.
QString SwapTimes::text() const {
    constexpr std::size_t enough = 5;
    if (original.size() < enough || swapped.size() < enough) {
        const std::vector<double>& times = isSwapped ? swapped : original;
        return times.empty() ? "" : durationText(median(times)) + " a frame";
    }
    const Contest contest{median(swapped), median(original),
                          percentile(swapped, 0.75) < percentile(original, 0.25)   ? Contest::Verdict::Faster
                          : percentile(swapped, 0.25) > percentile(original, 0.75) ? Contest::Verdict::Slower
                                                                                   : Contest::Verdict::NoDifference};
    return durationText(contest.baselineMs) + " → " + durationText(contest.ms) + " a frame, " + contestText(contest);
}

} // namespace umatscope
