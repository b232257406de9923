#pragma once

#include "engine/recipe/options/RecipeOptions.h"
#include "gui/cli/Command.h"
#include "gui/core/files/Files.h"
#include "gui/core/files/KernelFile.h"

namespace umatscope {

/// The options that make a Recipe, with the application's ways to read files.
struct SharedOptions : RecipeOptions {
    SharedOptions() : RecipeOptions({openImage, [](const Path& path) { return readKernelFile(path).toStdString(); }}) {}
};

} // namespace umatscope
