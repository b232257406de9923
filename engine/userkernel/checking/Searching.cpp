#include "engine/userkernel/checking/Searching.h"

#include "engine/base/Text.h"

#include <fmt/format.h>

namespace umatscope {

void withinTime(CheckedKernel& checked, const std::string& what, const std::function<void()>& trials) {
    try {
        trials();
    } catch (const Error& error) {
        if (!error.details().hasTimedOut)
            throw;
        checked.isFinished = false;
        checked.leaveOut(
            fmt::format("{} is unfinished, since {}. A longer time limit extends it.", what, error.what()));
    }
}

SearchResult search(HelpedKernel& kernel, bool isOfTrial, const std::string& where, CheckedKernel& checked) {
    SearchResult result;
    const std::string what = "The search on " + where;
    try {
        withinTime(checked, what, [&] {
            result = kernel.ask(isOfTrial ? HelperJob::Kind::SearchTrial : HelperJob::Kind::Search).search;
        });
    } catch (const Error& error) {
        if (kernel.call.stop.stop_requested())
            throw;
        checked.isFinished = false;
        checked.leaveOut(dynamic_cast<const KernelCrash*>(&error) != nullptr
                             ? fmt::format("{} is unfinished, since {}.", what, error.what())
                             : fmt::format("No copy of the kernel could watch its lines: {}.", error.what()));
    }
    for (const std::string& sentence : result.unfollowed)
        checked.leaveOut(sentence);
    if (result.watchedShare == 0)
        checked.leaveOut("Races and unset values in shared memory were not looked for, since the device has no atomic "
                         "functions of 64 bits.");
    else if (result.watchedShare < 1)
        checked.leaveOut(fmt::format("On {}, races and unset values were looked for in {:.0f} % of the shared memory.",
                                     where, std::max(1.0, std::floor(100 * result.watchedShare))));
    std::ranges::copy_if(result.notices, std::back_inserter(checked.notices),
                         [&](const std::string& text) { return std::ranges::count(checked.notices, text) == 0; });
    if (!isOfTrial)
        checked.items += result.sizes[0] * result.sizes[1] * result.sizes[2];
    if (!isOfTrial && !checked.wrongItems && result.marks.find_first_not_of('\0') != std::string::npos) {
        const KernelPlan& plan = kernel.job.plan;
        checked.wrongItems =
            std::make_shared<const WrongItems>(result, ItemGrid(plan, kernel.call.stepInput.capture.get()),
                                               std::max<std::size_t>(1, plan.passes.size()) - 1);
        checked.wrongAreas = checked.wrongItems->areas();
    }
    return result;
}

KernelProblem problemOf(const Sighting& sighting) {
    return {sighting.kind, sighting.line, sighting.item, sighting.count, sighting.text};
}

} // namespace umatscope
