#pragma once

#include "engine/userkernel/source/SourceText.h"

#include <span>

namespace umatscope {

/// A statement of OpenCL C, by the places of its tokens.
struct Statement {
    enum class Kind : std::uint8_t {
        /// A declaration or an expression.
        Simple,
        /// return, break, continue or goto.
        Jump,
        Block,
        If,
        /// for, while or do.
        Loop,
        Switch,
        /// A label or a macro, with the statement that follows it, if any does.
        Prefixed,
    };

    Kind kind = Kind::Simple;
    std::size_t first = 0;
    std::size_t last = 0;
    /// The brackets around a condition or a loop's head. Both are 0 where there are none.
    std::size_t open = 0;
    std::size_t close = 0;
    std::vector<Statement> inner;
};

struct Function {
    /// The place of its name, which its parameters' bracket follows.
    std::size_t name = 0;
    std::size_t close = 0;
    bool isKernel = false;
    /// It is Simple for a declaration alone.
    Statement body;
};

/// The functions of a source and their statements. Macros are not expanded, so it is as lenient as it can be, and the
/// compiler has the last word.
class Outline {
public:
    /// For BareSource's code. Throws Error if that nests too deeply.
    explicit Outline(std::string code);
    Outline(const Outline&) = delete;
    Outline& operator=(const Outline&) = delete;
    ~Outline() = default;

    const std::vector<Function>& functions() const { return m_functions; }
    /// Empty beyond the last.
    std::string_view word(std::size_t token) const { return token < m_tokens.size() ? m_tokens[token] : ""; }
    std::size_t startOf(std::size_t token) const { return m_tokens[token].data() - m_code.data(); }
    std::size_t endOf(std::size_t token) const { return startOf(token) + m_tokens[token].size(); }
    int lineOf(std::size_t token) const { return m_lines[token]; }
    /// The tokens from `first` up to `end`, on one line.
    std::string text(std::size_t first, std::size_t end) const;
    /// The bracket that closes this one, or the last token.
    std::size_t partnerOf(std::size_t open) const { return m_partners[open]; }
    /// The stretches between those marks outside all brackets, each as its first token and the one after its last.
    std::vector<std::pair<std::size_t, std::size_t>> partsOf(std::size_t first, std::size_t end,
                                                             std::string_view mark) const;
    /// Whether a token is the "=" of an assignment, or the start of "++" or "--".
    bool changesValue(std::size_t token) const;

private:
    void findFunctions();
    Statement statementAt(std::size_t first, std::size_t end, int depth) const;
    Statement headedAt(Statement::Kind kind, std::size_t first, std::size_t end, int depth) const;
    Statement plainAt(std::size_t first, std::size_t end, int depth) const;
    bool touchesNext(std::size_t token) const {
        return token + 1 < m_tokens.size() && endOf(token) == startOf(token + 1);
    }

    std::string m_code;
    Tokens m_tokens;
    std::vector<int> m_lines;
    /// Any token but an opening bracket is its own.
    std::vector<std::size_t> m_partners;
    std::vector<Function> m_functions;
};

} // namespace umatscope
