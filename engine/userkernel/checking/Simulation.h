#pragma once

#include "engine/userkernel/checking/OclgrindLog.h"
#include "engine/userkernel/helper/HelperProcess.h"
#include "engine/userkernel/source/BuildLog.h"

namespace umatscope {

/// What Oclgrind made of one launch.
struct Simulated {
    std::vector<Complaint> complaints;
    /// Where the compiler sees a variable that may be read before it is set.
    std::vector<BuildProblem> unsetVariables;
    /// In sentences.
    std::vector<std::string> leftOut;
    /// False if Oclgrind is missing, or could not run the kernel.
    bool isComplete = false;
    bool wasTooSlow = false;
};

struct Simulating {
    /// It also looks for races and unset values, which is several times slower.
    bool looksDeep = true;
    /// It runs about this many groups along each axis: the first ones and the last. With 0 it runs all.
    std::uint64_t groups = 0;
};

/// Runs a launch in a helper process under Oclgrind. Throws only if it is stopped.
Simulated simulate(TrialLaunch trial, const Simulating& how, const Patience& patience);

} // namespace umatscope
