#pragma once

#include "engine/chain/Report.h"
#include "engine/recipe/ChainJson.h"

namespace umatscope {

struct UserKernelRun;

/// docs/command-line.md lists the keys. Released keys never change.
Json toJson(const Report& report);
Json toJson(const UserKernelRun& userKernel);
Json toJson(const DeviceInfo& device);
Json toJson(const Lookup& lookup);

} // namespace umatscope
