#pragma once

#include "engine/recipe/Recipe.h"

namespace umatscope {

/// Settles which operation runs a user's kernel. Throws an Error of usage for an option that contradicts the others.
void completeChain(Recipe& recipe, bool hasCapture);

/// A sentence for each option that is allowed but has no effect.
std::vector<std::string> idleNotices(const Recipe& recipe);

/// Reads an option's text, and tells whether it was acceptable. Assignments add to those that are there.
bool setFromText(Values& values, const Parameter& parameter, const std::string& text);

} // namespace umatscope
