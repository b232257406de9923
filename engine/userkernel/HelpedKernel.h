#pragma once

#include "engine/chain/Engine.h"
#include "engine/userkernel/helper/HelperRunner.h"

namespace umatscope {

/// A user's kernel with its input, for questions to the helper that are no part of a run.
struct HelpedKernel {
    HelperRunner& runner;
    const StepCall& call;
    /// What a run would ask.
    HelperJob job;

    HelperReply ask(HelperJob::Kind kind) {
        job.kind = kind;
        return runner.ask(call, job);
    }

    /// Calls `use` with each pass as the plan's last, or once for a replay.
    void forEachPass(const std::function<void()>& use);
};

/// Hands `use` the request's focused kernel, whether or not that would run well. Throws if the request has none.
void withKernelOf(Engine& engine, const Request& request, const std::function<void(HelpedKernel&)>& use);

} // namespace umatscope
