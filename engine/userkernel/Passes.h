#pragma once

#include "engine/chain/Engine.h"
#include "engine/userkernel/KernelPlan.h"

namespace umatscope {

struct PassPicture {
    Image image;
    /// From black to white.
    Range range;
};

// All three ask about the request's focused kernel, and throw Error.

/// How it is bound, whether or not it would run well.
KernelPlan boundPlanOf(Engine& engine, const Request& request);

/// The picture after one of its passes. It is empty while no pass has made one.
PassPicture pictureOfPass(Engine& engine, const Request& request, std::size_t pass);

/// The same as the pixels of a frame, with no side longer than that.
Image thumbnailOfPass(Engine& engine, const Request& request, std::size_t pass, int side);

} // namespace umatscope
