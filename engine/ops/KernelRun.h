#pragma once

#include "engine/cache/Lookup.h"
#include "engine/ocl/Launch.h"

namespace umatscope {

/// The record of the three steps: compile, set arguments, run.
struct KernelRun {
    Lookup lookup;
    std::vector<Argument> arguments;
    Launch launch;
};

} // namespace umatscope
