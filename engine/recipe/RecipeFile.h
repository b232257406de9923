#pragma once

#include "engine/recipe/Recipe.h"

namespace umatscope {

// A chain and its channel in a file. docs/stored-files.md describes it. Both throw Error, naming the file.

Recipe readRecipe(const Path& path);
/// Values that have no effect are left out. A user's kernel goes in with its text.
void writeRecipe(const Recipe& recipe, const Path& path);

// The same as a text that is in no file. Its relative names count from the working folder, and it is written with none.
Recipe recipeIn(const std::string& text);
std::string recipeText(const Recipe& recipe);

/// The recipe's chain with the `given` one in place of whatever of it that contradicts.
void takeStoredChain(Recipe& recipe, const Chain& stored);

} // namespace umatscope
