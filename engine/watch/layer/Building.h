#pragma once

#include "engine/watch/layer/Driver.h"

#include <functional>

namespace umatscope {

/// Builds a program of our own for a queue's device, with its arguments described. With an `objection`, which says
/// why a built program is of no use, the build goes into the record. Null, with the cause in `problem`, on failure.
cl_program buildAside(cl_command_queue queue, const std::string& source, const std::string& options,
                      const std::function<std::string(cl_program)>& objection, std::string& problem);

} // namespace umatscope
