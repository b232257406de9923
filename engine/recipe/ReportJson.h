#pragma once

#include "engine/chain/Report.h"
#include "engine/recipe/ChainJson.h"

namespace umatscope {

struct OwnRun;

/// docs/command-line.md lists the keys. Released keys never change.
Json toJson(const Report& report);
Json toJson(const OwnRun& own);
Json toJson(const DeviceInfo& device);
Json toJson(const Lookup& lookup);

} // namespace umatscope
