#pragma once

#include "engine/base/Files.h"
#include "engine/cache/ProgramCache.h"
#include "engine/userkernel/helper/Protocol.h"
#include "engine/userkernel/staging/StagedLaunch.h"

namespace umatscope {

/// A kernel has written where it must not, so nothing in this process can be trusted any more.
class Corruption : public Error {
public:
    using Error::Error;
};

/// What a run in the helper process has at hand.
struct HelpedRun {
    const HelperJob& job;
    const Device& device;
    ProgramCache& cache;
    /// The files of the plan's inputs, in their order.
    std::span<const Handle* const> inputs;
    /// Where the result goes. Only a run has it.
    Image* result;
    HelperReply& reply;
    /// Builds a program that the user has not asked for, outside the cache and its counts.
    std::function<std::shared_ptr<Program>(const std::string& source, const BuildOptions& options)> buildAside;
    /// Runs a launch under the parent's time limit, and gives the kernel's time.
    std::function<double(const std::function<double()>&)> launch;
    /// Ends what is reported. What is launched and printed after it only serves checks and timing.
    std::function<void()> endReport;
};

/// One step of a chain inside the helper process, with the buffers that it keeps between runs.
class HelpedStep {
public:
    virtual ~HelpedStep() = default;

    /// Fills the reply, and the result.
    virtual void run(const HelpedRun& run) = 0;
    /// Gives the job's kernel its arguments, and says in the reply what is known before a launch.
    virtual StagedLaunch stage(const HelpedRun& run) = 0;
    /// The same for the job's rival, on the same memory. It follows `stage`.
    virtual StagedLaunch stageRival(const HelpedRun& run) = 0;
    /// These three answer the jobs Inspect, Sample and Depict, which a replay never gets.
    virtual void inspect(const HelpedRun& /*run*/) {}
    virtual void sample(const HelpedRun& /*run*/) {}
    virtual void depict(const HelpedRun& /*run*/) {}
    /// Puts back what a launch has changed, as far as that may decide how much work the next one does.
    virtual void reset() = 0;
    /// For work that can be done while the parent paints.
    virtual void prepareNext() {}
};

std::unique_ptr<HelpedStep> makeImageStep();
std::unique_ptr<HelpedStep> makeReplayStep();

} // namespace umatscope
