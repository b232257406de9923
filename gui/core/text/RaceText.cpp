#include "gui/core/text/RaceText.h"

#include "gui/core/Format.h"
#include <QRegularExpression>

namespace umatscope {

QString racerName(const DeviceInfo& device) {
    return device.name == DeviceInfo().name ? "Host (plain reference)" : shortName(device);
}

QString raceSummary(const std::vector<Lap>& laps) {
    std::vector<Lap> ran;
    std::ranges::copy_if(laps, std::back_inserter(ran), [](const Lap& lap) { return lap.failure.empty(); });
    if (ran.size() < 2)
        return "Fewer than two devices could run this chain, so there is nothing to compare.";
    const auto factor = [](double slower, double faster) {
        return decimalText(slower / std::max(faster, 1e-6), 1) + " times";
    };
    const auto differing =
        std::ranges::find_if(ran, [](const Lap& lap) { return lap.report.comparison->difference.pixels > 0; });
    const QString check = differing == ran.end()
                              ? " All results are equal."
                              : " The result of " + racerName(differing->device) + " differs in " +
                                    countText(differing->report.comparison->difference.pixels, "pixel") + '.';

    std::ranges::sort(ran, {}, &Lap::totalMs);
    const Lap& winner = ran.front();
    const Lap& worker = *std::ranges::min_element(ran, {}, &Lap::kernelsMs);
    if (&worker == &winner)
        return racerName(winner.device) + " wins, " + factor(ran[1].totalMs(), winner.totalMs()) +
               " as fast as the next." + check;
    return racerName(worker.device) + " computes " + factor(winner.kernelsMs(), worker.kernelsMs()) +
           " as fast, but loses to " + racerName(winner.device) +
           " on the transfers. It gains once the image stays there, as in a drag or a longer chain." + check;
}

} // namespace umatscope
