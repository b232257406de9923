#include "engine/ocl/Pieces.h"

#include "engine/base/Memory.h"
#include "engine/base/StopCheck.h"

#include <bit>
#include <cmath>

namespace umatscope {
namespace {

constexpr double pieceMs = 100;
/// The first piece goes by the speed of an earlier call, which can have filled the device less.
constexpr double firstPieceMs = 25;
/// What a slow GPU needs, for a kernel that has never run.
constexpr double assumedRoundMs = 0.002;
/// Well under the 65,535 at which llvmpipe ends a work-item's loops.
constexpr double cappedRounds = 30'000;

} // namespace

std::int64_t Steps::roundsBefore(std::int64_t step) const {
    const auto [turn, within] = std::div(step, count + laterCount);
    return turn * (count * rounds + laterCount * laterRounds) + std::min(within, count) * rounds +
           std::max<std::int64_t>(within - count, 0) * laterRounds;
}

void runInPieces(Kernel& kernel, const Steps& steps, const std::stop_token& stop,
                 const std::function<double(std::int64_t, std::int64_t)>& launch) {
    const DeviceInfo& device = kernel.device().info();
    const double mostRounds = device.traits.capsLoops ? cappedRounds : HUGE_VAL;
    if (static_cast<double>(std::max(steps.rounds, steps.laterRounds)) > mostRounds)
        throw Error(device.name + " ends long loops early, which this job would need", {.needsOtherDevice = true});

    const auto roundsOf = [&](std::int64_t first, std::int64_t end) {
        return static_cast<double>(steps.roundsBefore(end) - steps.roundsBefore(first));
    };
    const StopCheck check(stop);
    double roundMs = kernel.roundMs().value_or(assumedRoundMs);
    double spentMs = 0;
    for (std::int64_t first = 0; first < steps.total();) {
        if (first > 0)
            check.throwIfStopped(roundMs * roundsOf(first, steps.total()));
        const double fitting = std::min((first == 0 ? firstPieceMs : pieceMs) / roundMs, mostRounds);
        std::int64_t end = first + 1;
        for (std::int64_t leap = std::int64_t{1} << 40; leap > 0; leap /= 2) {
            if (end + leap <= steps.total() && roundsOf(first, end + leap) <= fitting)
                end += leap;
        }
        if (first == 0 && end == steps.total())
            kernel.queued(roundsOf(first, end));
        const double ms = launch(first, end);
        if (ms == 0 && end == steps.total())
            return;
        spentMs += std::max(ms, 0.001);
        // The average keeps a stretch of cheap steps from making the next piece huge.
        roundMs = std::max(std::max(ms, 0.001) / roundsOf(first, end), spentMs / roundsOf(0, end));
        kernel.roundMs() = roundMs;
        if (spentMs > pieceMs)
            kernel.device().recorder().noteProgress(roundsOf(0, end) / roundsOf(0, steps.total()));
        first = end;
    }
}

void runItems(Kernel& kernel, std::size_t items, std::int64_t rounds, const std::stop_token& stop,
              std::size_t groupSize) {
    const DeviceInfo& device = kernel.device().info();
    const std::size_t local = std::min(groupSize, std::bit_floor(kernel.groupLimit()));
    // A step is what keeps the device busy for about as long as one work-item takes.
    const std::size_t itemsAtOnce = local * device.computeUnits * (device.kind == DeviceKind::Cpu ? 1 : 16);
    runInPieces(kernel, {static_cast<std::int64_t>(divideUp(items, itemsAtOnce)), rounds}, stop,
                [&](std::int64_t first, std::int64_t end) {
                    const std::size_t start = first * itemsAtOnce;
                    return kernel.run({1, {std::min(items, end * itemsAtOnce) - start}, {local}, {start}});
                });
}

} // namespace umatscope
