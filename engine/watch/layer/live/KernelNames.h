#pragma once

#include "engine/watch/layer/Driver.h"
#include "engine/watch/record/Declarations.h"

#include <memory>

namespace umatscope {

/// The names and types of a launch's arguments. They are empty if neither a source nor the driver tells them.
std::shared_ptr<const std::vector<Declaration>> declarationsFor(cl_program program, cl_kernel kernel,
                                                                const LaunchBegun& launch);

} // namespace umatscope
