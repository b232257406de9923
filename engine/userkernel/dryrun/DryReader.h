#pragma once

#include "engine/userkernel/source/SourceText.h"

#include <map>
#include <optional>

namespace umatscope {

/// What a dry run needs to know of a type.
struct DryType {
    /// Both are 0 for a type that is no number and no vector.
    double bytes = 0;
    double laneBytes = 0;
    bool isWhole = true;
    bool isLocal = false;
};

/// A place in the lexemes of a source, and the types and functions that the source declares. Unlike syntax::Syntax it
/// passes over what it cannot read, since a kernel has to run even where it cannot be checked.
class DryReader {
public:
    explicit DryReader(const Tokens& lexemes);

    /// Empty beyond the last.
    std::string_view peek(std::size_t ahead = 0) const {
        return at + ahead < m_lexemes.size() ? m_lexemes[at + ahead] : "";
    }
    std::string_view next() {
        ++work;
        return at < m_lexemes.size() ? m_lexemes[at++] : "";
    }
    bool take(std::string_view word) { return peek() == word && !next().empty(); }
    /// Goes behind the next such mark outside any brackets, or behind the bracket that closes an open one.
    void skipPast(std::string_view mark);
    /// Reads a type with its qualifiers, but not its stars.
    std::optional<DryType> takeType();
    /// Tells whether there was any.
    bool takeStars();

    std::size_t at = 0;
    /// Grows with each lexeme that is read.
    std::size_t work = 0;
    /// The place of each function's first parameter.
    std::map<std::string_view, std::size_t> functions;
    /// The places of the declarations outside any function.
    std::vector<std::size_t> globals;

private:
    void readTypedef();

    const Tokens& m_lexemes;
    std::map<std::string_view, DryType> m_typedefs;
};

} // namespace umatscope
