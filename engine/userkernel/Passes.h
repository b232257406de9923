#pragma once

#include "engine/chain/Engine.h"
#include "engine/userkernel/KernelPlan.h"

namespace umatscope {

struct PassPicture {
    Image image;
    /// From black to white.
    Range range;
};

// Both ask about the request's focused kernel, and throw Error.

/// How it is bound, whether or not it would run well.
KernelPlan boundPlanOf(Engine& engine, const Request& request);

/// The picture after one of its passes. With a `side`, it is thinned out until no side is longer. It is empty while no
/// pass has made one.
PassPicture pictureOfPass(Engine& engine, const Request& request, std::size_t pass, std::size_t side = 0);

} // namespace umatscope
