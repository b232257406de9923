#pragma once

#include "engine/base/Json.h"
#include "engine/chain/Chain.h"

namespace umatscope {

/// Null if it is not set. An infinity is a string, and a source file its path.
Json toJson(const Value& value);

/// Its `name`, its `stage` and its `parameters`.
Json toJson(const Step& step);

/// For a list of such steps, each of which may also have `on`, and its kernel's text as `source`. Throws Error for an
/// unknown name or a wrong value.
Chain chainFromJson(const Json& steps);

} // namespace umatscope
