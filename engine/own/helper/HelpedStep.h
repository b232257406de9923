#pragma once

#include "engine/base/Files.h"
#include "engine/cache/ProgramCache.h"
#include "engine/own/helper/Protocol.h"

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
    const Handle& input;
    Image& result;
    /// Runs a launch under the parent's time limit, and gives the kernel's time.
    std::function<double(const std::function<double()>&)> launch;
    /// Ends what is reported. What is launched and printed after it only serves checks and timing.
    std::function<void()> endReport;
};

/// One step of a chain inside the helper process, with the buffers that it keeps between runs.
class HelpedStep {
public:
    virtual ~HelpedStep() = default;

    virtual KernelFindings run(const HelpedRun& run) = 0;
    /// For work that can be done while the parent paints.
    virtual void prepareNext() {}
};

std::unique_ptr<HelpedStep> makeImageStep();
std::unique_ptr<HelpedStep> makeReplayStep();

} // namespace umatscope
