#include "engine/userkernel/helper/TrialRun.h"

#include "engine/userkernel/checking/SearchRun.h"

namespace umatscope {

void runTrial(const HelpedRun& run) {
    const KernelPlan& plan = run.job.plan;
    const TrialLaunch& trial = run.job.trial;
    const Capture& launch = trial.launch;
    std::deque<LaunchMemory> held;
    std::vector<const LaunchMemory*> memories;
    for (const Capture::Buffer& buffer : launch.buffers) {
        held.emplace_back(run.device, buffer.before.size(), launch.formOf(memories.size()));
        if (trial.aroundSources && std::ranges::count(trial.readOnly, memories.size()) > 0)
            held.back().guardWith(*trial.aroundSources);
        memories.push_back(&held.back());
    }
    const StagedLaunch staged({run.cache.get(run.device, {plan.name, plan.source, true}, plan.options), launch.kernel},
                              launch, inSmallGroups(launch.range, run.device.info(), plan.source), memories);
    const auto stage = [&]() -> const StagedLaunch& {
        for (std::size_t i = 0; i < held.size(); ++i)
            held[i].write(launch.buffers[i].before);
        return staged;
    };
    if (run.job.kind == HelperJob::Kind::SearchTrial) {
        run.reply.search = runSearch(run, stage);
        return;
    }
    stage();
    run.launch([&] { return staged.run(); });
    for (const LaunchMemory& memory : held) {
        run.reply.contents.push_back(memory.read());
        run.reply.damage.push_back(memory.damage());
    }
}

} // namespace umatscope
