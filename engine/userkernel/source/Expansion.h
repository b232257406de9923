#pragma once

#include "engine/trace/BuildOptions.h"
#include "engine/userkernel/source/SourceText.h"

#include <map>
#include <set>
#include <span>

namespace umatscope {

/// The lexemes of a source with its macros put in, as far as a guess about its arguments needs that. It reads no
/// included file, pastes no words together, and takes the first branch of an #if that is no plain test for a name.
class Expansion {
public:
    /// The macros named in `kept` stay as they are.
    Expansion(std::string_view source, const BuildOptions& options, const std::set<std::string>& kept);
    Expansion(const Expansion&) = delete;
    Expansion& operator=(const Expansion&) = delete;
    ~Expansion() = default;

    const Tokens& lexemes() const { return m_lexemes; }

private:
    struct Macro {
        bool takesArguments = false;
        Tokens parameters;
        Tokens body;
    };

    void define(const Tokens& words);
    bool holds(const Tokens& words) const;
    void expand(std::span<const std::string_view> words);

    std::string m_text;
    std::set<std::string, std::less<>> m_kept;
    std::map<std::string_view, Macro> m_macros;
    /// The macros that are being expanded.
    Tokens m_open;
    std::size_t m_expansions = 0;
    Tokens m_lexemes;
};

} // namespace umatscope
