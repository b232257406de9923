#pragma once

#include "engine/chain/Engine.h"

namespace umatscope {

/// Whether there is anything to compare its result with.
bool isComparable(const Evaluation& evaluation);

/// With the reference, else with the capture, else for an edited threshold with the host version. A `baselineMs` that
/// is known is not measured again. Throws if the reference has another shape than the result.
Comparison compare(Engine& engine, Evaluation& evaluation, std::optional<double> baselineMs = {});

/// The chain that runs a capture as it was made.
Chain replayChain(const Capture& capture);

} // namespace umatscope
