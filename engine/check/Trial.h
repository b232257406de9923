#pragma once

#include "engine/chain/Engine.h"
#include "engine/platform/Error.h"

namespace umatscope {

/// How a device did on one job, against the host.
struct Verdict {
    /// Empty if both gave the same pixels, or refused in the same words.
    std::string disagreement;
    /// Not so where the job was refused, or the device said that it cannot do it.
    bool wasCompared = true;
};

/// Whether the device said that it cannot do the job, rather than failing at it.
bool hasDeclined(const Error& error);

/// Checks every step of the request.
Verdict tryChain(Engine& engine, Request request);

/// Checks the device's frame against the plain renderer's. On other depths than u8 a level may differ by one.
Verdict tryFrame(Evaluation& run, const View& view);

} // namespace umatscope
