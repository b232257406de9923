#pragma once

#include "engine/chain/Engine.h"

namespace umatscope {

/// Whether there is anything to compare its result with.
bool isComparable(const Evaluation& evaluation);

/// With the reference, else with the capture, else for an edited threshold with the host version. It has no contest
/// yet. Throws if the reference has another shape than the result.
Comparison compare(Evaluation& evaluation);

/// Times the user's kernel in turns with the captured one, the pinned result's or ours. Nothing if it has no rival.
std::optional<Contest> contestOf(Engine& engine, const Request& request, const Report& report);

/// The chain that runs a capture as it was made.
Chain replayChain(const Capture& capture);

} // namespace umatscope
