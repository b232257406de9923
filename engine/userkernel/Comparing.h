#pragma once

#include "engine/chain/Engine.h"

namespace umatscope {

/// See StepDetails::contest.
std::optional<Contest> duelWithRival(Engine& engine, const Request& request, const Report& report);

/// The chain that runs a capture as it was made.
Chain replayChain(const Capture& capture);

} // namespace umatscope
