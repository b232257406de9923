#pragma once

#include "engine/chain/Engine.h"
#include "engine/recipe/Recipe.h"

namespace umatscope {

/// What the recipe's method chooses from the prepared samples of `count` pages. It streams them, as often as it must.
Chosen chooseForStack(Engine& engine, const Recipe& recipe, const Document& first, int count,
                      const std::stop_token& stop);

} // namespace umatscope
