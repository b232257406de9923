#pragma once

#include "engine/edited/EditedKernel.h"
#include "engine/ops/AutoThresh.h"
#include "engine/ops/LaunchConfig.h"
#include "engine/ops/LocalParams.h"

#include <stop_token>

namespace umatscope {

/// Everything that one run depends on.
struct Request {
    /// The samples to threshold. They are uploaded only when they are not the previous request's.
    Image image;
    ThresholdParams params;
    /// If set, it chooses thresh, and `params.thresh` is not used.
    const AutoMethod* method = nullptr;
    /// Limits the histogram, and so the method. The threshold still applies to the whole image.
    std::optional<Rect> region;
    /// If set, each pixel has its own threshold, and thresh, method, region and launch are not used.
    std::optional<LocalParams> local;
    LaunchChoice launch;
    /// Runs in place of the built-in kernel, unless a local method does.
    std::optional<EditedKernel> kernel;
    /// Ends an edited kernel early. Nothing else can be interrupted.
    std::stop_token stop;
    /// Also return the host version's picture after an edited run.
    bool wantsReference = false;
    /// See DeviceList::find.
    std::string device;
    /// Also report the histogram, which is counted once for each image.
    bool wantsHistogram = false;
    /// Also run the host version, and count the pixels that differ.
    bool verify = false;

    /// The widest type that the device has to compute in. Local sums of f32 need doubles.
    Depth workingDepth() const { return local && image.depth() == Depth::F32 ? Depth::F64 : image.depth(); }
};

} // namespace umatscope
