#include "engine/userkernel/helper/Duel.h"

#include "engine/base/Stopwatch.h"

namespace umatscope {

Contest duel(HelpedStep& step, const HelpedRun& run) {
    const std::array launches{step.stage(run), step.stageRival(run)};
    const auto time = [&](std::size_t side) {
        step.reset();
        return run.launch([&] { return launches.at(side).run(); });
    };
    // A first launch can hide a compile.
    time(0);
    time(1);
    std::array<std::vector<double>, 2> times;
    const Stopwatch spent;
    const auto isEnough = [&](std::size_t rounds) {
        return rounds >= 200 || (rounds >= 12 && spent.ms() > 100) || (rounds >= 4 && spent.ms() > 1500);
    };
    for (std::size_t round = 0; !isEnough(round); ++round) {
        // Each goes first in every other round.
        for (const std::size_t side : {round % 2, 1 - round % 2})
            times.at(side).push_back(time(side));
    }
    return Contest::of(times[0], times[1]);
}

} // namespace umatscope
