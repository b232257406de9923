#pragma once

#include "engine/platform/System.h"
#include "engine/recipe/Recipe.h"

namespace umatscope {

/// Quoted if that shell would otherwise change it.
std::string shellWord(const std::string& word, Shell shell);

/// The words of a chain's options in the library. Single or double quotes keep a word together, and a backslash is a
/// plain character, as paths on Windows need. Throws if a quote stays open.
std::vector<std::string> wordsIn(std::string_view text);
/// As `wordsIn` reads it back.
std::string quotedWord(const std::string& word);

/// The options that decide which built-in program runs, and where: type, launch settings and device.
std::vector<std::string> programOptions(const Recipe& recipe);

/// The options that give this chain on such an image. Launch settings that the user has not set are left out.
std::vector<std::string> chainWordsOf(const Chain& chain, const StepInput& stepInput);

/// The options for the document's channel, no-data and pixel size, and for that area.
std::vector<std::string> readingWords(const Document& document, const Area& within);
/// The options that give the recipe's result on that page and channel. `chainWords`, if there are any, stand for the
/// chain.
std::vector<std::string> runOptions(const Recipe& recipe, const Document& document,
                                    const std::vector<std::string>& chainWords = {});

/// For a POSIX shell. Every word that needs it is quoted.
std::string shellLine(const std::vector<std::string>& words);

/// A line that makes `umatscope run` save what the window shows.
std::string commandText(const Recipe& recipe, const Document& document);

} // namespace umatscope
