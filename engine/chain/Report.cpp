#include "engine/chain/Report.h"

#include "engine/base/Statistics.h"
#include "engine/base/Text.h"
#include "engine/ops/Presentation.h"

#include <fmt/format.h>

namespace umatscope {

double StepReport::kernelMs() const {
    if (medianMs || kernels.empty())
        return medianMs.value_or(0);
    double ofPasses = 0;
    for (const KernelRun& run : kernels)
        ofPasses += run.launch.isAuxiliary ? 0 : run.launch.kernelMs;
    return details ? ofPasses : kernels.back().launch.kernelMs;
}

std::size_t Report::selectorIndex() const {
    return std::ranges::find(steps, Stage::Select, [](const StepReport& done) { return done.step.operation->stage; }) -
           steps.begin();
}

bool Report::selectsByThresh() const {
    return presentationOf(*selector().step.operation).selectsByThresh;
}

std::string Report::summary() const {
    std::vector<std::string> parts;
    for (const StepReport& done : steps) {
        const Operation& operation = *done.step.operation;
        if (const auto summarise = presentationOf(operation).summary)
            parts.push_back(summarise(operation.isListed() ? done.step.values : selection()));
        else if (!done.title.empty())
            parts.push_back(done.title + (done.values.empty() ? "" : " with " + valueText(done.values)));
        else if (done.objects)
            parts.push_back(fmt::format("{} object{}", *done.objects, *done.objects == 1 ? "" : "s"));
        else if (operation.givesImage())
            parts.push_back(done.step.text());
    }
    return join(parts, ", ");
}

std::size_t Report::unwrittenPixels() const {
    std::size_t most = 0;
    for (const StepReport& done : steps)
        most = std::max(most, done.unwrittenPixels);
    return most;
}

Values Report::selection() const {
    Values values;
    for (const StepReport& done : steps) {
        if (!done.step.operation->isListed())
            values.take(done.step.values);
    }
    return values;
}

const KernelRun* Report::kernel() const {
    if (steps.empty() || selector().kernels.empty())
        return nullptr;
    const std::vector<KernelRun>& runs = selector().kernels;
    const auto last =
        std::find_if(runs.rbegin(), runs.rend(), [](const KernelRun& run) { return !run.launch.isAuxiliary; });
    return last != runs.rend() ? &*last : &runs.back();
}

std::vector<ListedKernel> Report::kernels() const {
    std::vector<ListedKernel> listed;
    for (const StepReport& done : steps) {
        for (const KernelRun& run : done.kernels)
            listed.push_back({done.name(), run, done.kept, false, static_cast<std::size_t>(&done - steps.data())});
    }
    std::vector<Event> helping;
    std::ranges::copy_if(trace.events, std::back_inserter(helping),
                         [](const Event& event) { return event.purpose == Purpose::Helper; });
    const std::vector<KernelRun> helpers = kernelsOf(helping);
    const auto addHelper = [&](const KernelRun& run, bool kept) {
        listed.push_back({run.launch.kernel, run, kept, true, steps.size() + listed.size()});
    };
    for (const KernelRun& run : histogram ? histogram->kernels : std::vector<KernelRun>()) {
        if (std::ranges::none_of(helpers, [&](const KernelRun& ran) { return ran.launch.kernel == run.launch.kernel; }))
            addHelper(run, true);
    }
    for (const KernelRun& run : helpers)
        addHelper(run, false);
    return listed;
}

const KernelRun* Report::headline() const {
    const KernelRun* farthest = nullptr;
    for (const StepReport& done : steps) {
        for (const KernelRun& run : done.kernels) {
            if (!done.kept && (farthest == nullptr || run.lookup.origin > farthest->lookup.origin))
                farthest = &run;
        }
    }
    return farthest;
}

std::string Report::unwrittenText() const {
    const std::size_t unwritten = unwrittenPixels();
    if (unwritten == 0)
        return {};
    const double percent = 100.0 * static_cast<double>(unwritten) / static_cast<double>(shape.pixels());
    return fmt::format("{} % of the pixels ({} of {}) unwritten",
                       percent < 1 ? "under 1" : fmt::format("{:.0f}", percent), unwritten, shape.pixels());
}

void requireKnownValues(const Report& report) {
    for (const StepReport& done : report.steps) {
        if (done.details)
            done.details->requireKnownValues(done);
    }
}

bool isSameText(const StepReport& first, const StepReport& second) {
    return first.gave.shape == second.gave.shape &&
           std::ranges::all_of(
               std::array<std::string_view, 3>{key::kernel, key::entry, key::buildOptions},
               [&](std::string_view name) { return first.step.values[name] == second.step.values[name]; });
}

void Report::noteUnwritten() {
    if (const std::string unwritten = unwrittenText(); !unwritten.empty())
        notices.push_back("The kernel leaves " + unwritten + '.');
}

double Report::gigabytesPerSecond() const {
    if (steps.empty())
        return 0;
    const KernelRun* run = kernel();
    const double ms = run == nullptr                                        ? selector().ms
                      : selector().details && selector().kernels.size() > 1 ? selector().kernelMs()
                      : run->launch.kernelMs > 0                            ? run->launch.kernelMs
                                                                            : run->launch.hostMs;
    return umatscope::gigabytesPerSecond((selected.shape.bytes() + selector().gave.shape.bytes()) / 2, ms);
}

} // namespace umatscope
