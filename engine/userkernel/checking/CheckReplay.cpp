#include "engine/base/Text.h"
#include "engine/capture/Variation.h"
#include "engine/userkernel/checking/CaptureTrials.h"
#include "engine/userkernel/checking/Searching.h"
#include "engine/userkernel/instrument/Extents.h"
#include "engine/userkernel/source/LinesText.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// Kernels such as Canny's let their work-items race on purpose, towards one result.
void excuseRaces(CheckedKernel& checked, const SearchResult& real) {
    std::set<int> excused;
    for (const Sighting& race : real.sightings) {
        if (race.kind == KernelProblem::Kind::Race && race.isInGlobalMemory &&
            std::erase_if(checked.problems, [&](const KernelProblem& each) {
                return each.kind == race.kind && each.line == race.line;
            }) > 0)
            excused.insert(race.line);
    }
    if (!excused.empty())
        checked.notices.push_back(fmt::format(
            "Work-items share global memory in no fixed order on {}. The result still equals the capture's.",
            linesText(excused)));
    if (checked.problems.empty())
        std::tie(checked.wrongItems, checked.wrongAreas) = std::pair(nullptr, std::vector<Rect>());
}

void launchItself(CheckedKernel& checked, HelpedKernel& kernel, const SearchResult& real) {
    const Capture& capture = *kernel.call.stepInput.capture;
    try {
        const HelperReply reply = kernel.ask(HelperJob::Kind::Trial);
        if (std::ranges::equal(reply.contents, capture.buffers, {}, {}, &Capture::Buffer::after))
            excuseRaces(checked, real);
        for (std::size_t i = 0; i < capture.buffers.size(); ++i) {
            if (!reply.damage.at(i).empty())
                checked.add({.kind = KernelProblem::Kind::WriteOutside,
                             .count = 1,
                             .text = fmt::format("It writes {} of buffer {}", reply.damage[i], i + 1)});
        }
    } catch (const KernelCrash& crash) {
        checked.add({.count = 1, .text = fmt::format("It reaches far outside its buffers: {}", crash.what())});
    }
}

void compareWithCaptured(CheckedKernel& checked, HelpedKernel& kernel) {
    CaptureTrials trials(kernel);
    if (!trials.canTell()) {
        checked.leaveOut("Other steps and offsets were not tried, and the bounds are those of the buffers, since the "
                         "capture has no image with a step that always comes out the same.");
        return;
    }
    for (const KernelProblem& problem : trials.problems())
        checked.add(problem);
    checked.alsoTried.emplace_back("other steps and offsets");
    const auto misalignedIn = [&](bool isEdit) {
        HelpedKernel other = kernel;
        trials.misalign(other.job, isEdit);
        CheckedKernel aside;
        std::vector<Sighting> found = search(other, true, "rows that align no vector", aside).sightings;
        checked.isFinished &= aside.isFinished;
        for (const std::string& sentence : aside.isFinished ? std::vector<std::string>() : aside.leftOut)
            checked.leaveOut(sentence);
        std::erase_if(found, [](const Sighting& each) { return each.kind != KernelProblem::Kind::IgnoresLayout; });
        return found;
    };
    if (const std::vector<Sighting> ofEdit = misalignedIn(true); !ofEdit.empty() && misalignedIn(false).empty()) {
        for (const Sighting& sighting : ofEdit)
            checked.add(problemOf(sighting));
    }
}

/// A capture does not say which of its numbers are widths, so no other can be tried.
std::string widthsTried(const KernelPlan& plan, const Capture& capture) {
    const std::size_t width = launchedWidth(capture.arguments, capture.range);
    const std::size_t item = plan.item.x;
    return fmt::format("Only the captured width of {} was tried.", width) +
           (item > 1 && width % item == 0
                ? fmt::format(" The edit's items of {0} divide it, so the last item of a row is untried. Check a "
                              "capture of a width that {0} does not divide.",
                              item)
                : "");
}

} // namespace

CheckedKernel checkReplay(HelpedKernel& kernel) {
    const HelperReply described = kernel.ask(HelperJob::Kind::Describe);
    const KernelPlan& plan = kernel.job.plan;
    const Capture& capture = *kernel.call.stepInput.capture;
    CheckedKernel checked;
    kernel.job.extents = extentsOf(plan, &capture);
    const SearchResult real = search(kernel, false, "the capture", checked);
    for (const Sighting& sighting : real.sightings)
        checked.add(problemOf(sighting));
    const bool isEdit = plan.source != capture.source;
    if (isEdit)
        checked.notices.push_back(widthsTried(plan, capture));
    if (std::ranges::any_of(checked.problems, [](const KernelProblem& each) {
            return each.kind != KernelProblem::Kind::Race && each.kind < KernelProblem::Kind::Overflow;
        }))
        return checked;

    Capture& launch = kernel.job.trial.launch = capture;
    std::tie(launch.kernel, launch.source, launch.options, launch.range) =
        std::tuple(described.found.entry, plan.source, join(plan.options, " "), replayRange(plan, capture.range));
    for (Capture::Buffer& buffer : launch.buffers)
        buffer.changed = {};
    withinTime(checked, "The comparison with the captured kernel", [&] {
        launchItself(checked, kernel, real);
        if (checked.problems.empty() && isEdit)
            compareWithCaptured(checked, kernel);
    });
    return checked;
}

} // namespace umatscope
