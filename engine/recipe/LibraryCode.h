#pragma once

#include "engine/ops/Listing.h"
#include "engine/recipe/Recipe.h"

namespace umatscope {

/// A program that gives with our library what the recipe gives for the document. It takes an input and an output path,
/// and holds the user's text only in escaped literals.
std::string libraryCode(const Recipe& recipe, const Document& document, Language language);

} // namespace umatscope
