#pragma once

#include "engine/recipe/Recipe.h"
#include "engine/recipe/options/Option.h"

namespace umatscope {

using ParameterFilter = bool (*)(const Parameter& parameter);

/// The options that come from the table of operations: --before, --after, and one for each parameter of a selection
/// that passes the filter.
Options chainOptions(Recipe& recipe, ParameterFilter filter = nullptr);
/// The same without --before and --after.
Options selectionOptions(Recipe& recipe, ParameterFilter filter);

} // namespace umatscope
