#pragma once

#include "engine/trace/BuildOptions.h"
#include "engine/userkernel/source/SourceText.h"

#include <set>

namespace umatscope {

/// A word, a number, a string or an operator.
struct Lexeme {
    std::string text;
    /// From 1. What a macro or an included file brings stands on the line that uses the macro or the file.
    int line = 0;
};

/// A source with its macros and its included files put in. The driver's own macros stay as they are, and
/// conditions know only those that the options define.
struct Preprocessed {
    std::vector<Lexeme> lexemes;
    /// The #pragma lines, each without that word.
    std::vector<std::string> pragmas;
    /// The names that conditions of included files have asked for, and that were no macros.
    std::set<std::string> undefinedNames;
    /// Why the lexemes end early. Empty if they are whole.
    std::string failure;

    /// The macros named in `kept` are expanded only in conditions.
    Preprocessed(std::string_view source, const BuildOptions& options, const std::set<std::string>& kept = {});

    /// They last as long as this object.
    Tokens words() const;
};

} // namespace umatscope
