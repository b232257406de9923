#pragma once

#include "gui/model/Recipe.h"

namespace umatscope {

/// A line for a POSIX shell that makes `umatscope run` save what the window shows. Every name is quoted.
QString commandText(const Recipe& recipe, const Document& document);

} // namespace umatscope
