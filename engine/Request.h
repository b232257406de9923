#pragma once

#include "engine/ops/LaunchConfig.h"
#include "engine/ops/ThresholdParams.h"

namespace umatscope {

/// Everything that one run depends on.
struct Request {
    /// The samples to threshold. They are uploaded only when they are not the previous request's.
    Image image;
    ThresholdParams params;
    LaunchChoice launch;
    /// See DeviceList::find.
    std::string device;
    /// Also report the histogram, which is counted once for each image.
    bool wantsHistogram = false;
    /// Also run the host version, and count the pixels that differ.
    bool verify = false;
};

} // namespace umatscope
