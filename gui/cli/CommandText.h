#pragma once

#include "gui/cli/Recipe.h"

#include <QStringList>

namespace umatscope {

/// The options that decide which built-in program runs, and where: type, launch settings and device.
QStringList programOptions(const Recipe& recipe);

/// The options that give this chain on such an image. Launch settings that the user has not set are left out.
std::vector<std::string> chainOptions(const Chain& chain, const Subject& subject);

/// The options that give the recipe's result on that page and channel. With `recipeFile`, that stands for the chain.
std::vector<std::string> runOptions(const Recipe& recipe, const Document& document, const Path& recipeFile = {});

/// For a POSIX shell. Every word that needs it is quoted.
QString shellLine(const std::vector<std::string>& words);

/// A line that makes `umatscope run` save what the window shows.
QString commandText(const Recipe& recipe, const Document& document);

} // namespace umatscope
