#include "engine/chain/Report.h"

#include "engine/base/Statistics.h"

#include <fmt/core.h>

namespace umatscope {

Values Report::selection() const {
    Values values;
    for (const StepReport& done : steps) {
        if (done.step.operation->stage != Stage::Prepare)
            values.take(done.step.values);
    }
    return values;
}

const KernelRun* Report::kernel() const {
    return steps.empty() || steps.back().kernels.empty() ? nullptr : &steps.back().kernels.back();
}

std::vector<ListedKernel> Report::kernels() const {
    std::vector<ListedKernel> listed;
    for (const StepReport& done : steps) {
        for (const KernelRun& run : done.kernels)
            listed.push_back({done.step.operation->name, run, done.kept});
    }
    std::vector<Event> helping;
    std::ranges::copy_if(trace.events, std::back_inserter(helping),
                         [](const Event& event) { return event.purpose == Purpose::Helper; });
    const std::vector<KernelRun> helpers = kernelsOf(helping);
    const auto addHelper = [&](const KernelRun& run, bool kept) {
        listed.push_back({run.launch.kernel, run, kept, true});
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
    const std::size_t unwritten = steps.empty() ? 0 : steps.back().unwrittenPixels;
    if (unwritten == 0)
        return {};
    const double percent = 100.0 * static_cast<double>(unwritten) / static_cast<double>(shape.pixels());
    return fmt::format("{} % of the pixels ({} of {}) unwritten",
                       percent < 1 ? "under 1" : fmt::format("{:.0f}", percent), unwritten, shape.pixels());
}

double Report::gigabytesPerSecond() const {
    if (steps.empty())
        return 0;
    const KernelRun* run = kernel();
    const double ms = run == nullptr             ? steps.back().ms
                      : run->launch.kernelMs > 0 ? run->launch.kernelMs
                                                 : run->launch.hostMs;
    return umatscope::gigabytesPerSecond(shape.bytes(), ms);
}

} // namespace umatscope
