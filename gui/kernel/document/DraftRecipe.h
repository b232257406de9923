#pragma once

#include "engine/recipe/Recipe.h"
#include "gui/kernel/document/Draft.h"

namespace umatscope {

/// What else decides how a draft runs.
struct DraftUse {
    double timeLimit = 0;
    bool hasCapture = false;
    /// The text is another kernel's than the one that ran last, whose values it must not get.
    bool isFresh = false;
    /// Otherwise the unchanged text of the built-in kernel gives the plain threshold.
    bool isAlwaysUserKernel = false;
};

/// The recipe with the draft in place of the kernel that has the focus.
Recipe recipeWith(const Recipe& current, const Draft& draft, const DraftUse& use);

} // namespace umatscope
