#pragma once

#include "engine/batch/BatchListener.h"
#include "engine/batch/BatchOrder.h"
#include "engine/chain/Engine.h"

namespace umatscope {

/// Evaluates a request of a batch as its order asks, and brings its result to the host if it `needsResult`.
/// A user's kernel is timed against its rival, unless their contest is `known`.
/// Throws Error, naming `subject`, also if it is to be verified and differs.
std::pair<Evaluation, Image> runChecked(Engine& engine, const BatchOrder& order, BatchListener& listener,
                                        const std::string& subject, const Request& request, bool needsResult,
                                        const std::optional<Contest>& known);

} // namespace umatscope
