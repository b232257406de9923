#pragma once

#include "engine/watch/record/Declarations.h"

namespace umatscope {

/// A launch's arguments as the record's JSON array. `declarations` has one for each, or none.
std::string argumentsJson(const std::vector<PassedArgument>& arguments, const std::vector<Declaration>& declarations);

} // namespace umatscope
