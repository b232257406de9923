#pragma once

#include "engine/chain/Engine.h"
#include "gui/cli/Options.h"

namespace umatscope {

/// Evaluates a request of `run` as the options ask, and brings its result to the host.
/// Throws Error, naming `subject`, also if it is to be verified and differs.
std::pair<Evaluation, Image> runChecked(Engine& engine, const Options& options, const std::string& subject,
                                        const Request& request);

} // namespace umatscope
