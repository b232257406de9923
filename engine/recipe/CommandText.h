#pragma once

#include "engine/platform/System.h"
#include "engine/recipe/Recipe.h"

namespace umatscope {

/// Quoted if that shell would otherwise change it.
std::string shellWord(const std::string& word, Shell shell);

/// The options that decide which built-in program runs, and where: type, launch settings and device.
std::vector<std::string> programOptions(const Recipe& recipe);

/// The options that give this chain on such an image. Launch settings that the user has not set are left out.
std::vector<std::string> chainWordsOf(const Chain& chain, const StepInput& stepInput);

/// The options that give the recipe's result on that page and channel. `chainWords`, if there are any, stand for the
/// chain.
std::vector<std::string> runOptions(const Recipe& recipe, const Document& document,
                                    const std::vector<std::string>& chainWords = {});

/// For a POSIX shell. Every word that needs it is quoted.
std::string shellLine(const std::vector<std::string>& words);

/// A line that makes `umatscope run` save what the window shows.
std::string commandText(const Recipe& recipe, const Document& document);

} // namespace umatscope
