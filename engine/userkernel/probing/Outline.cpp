#include "engine/userkernel/probing/Outline.h"

#include "engine/platform/Error.h"

#include <algorithm>
#include <array>

namespace umatscope {

Outline::Outline(std::string code) : m_code(std::move(code)), m_tokens(tokensOf(m_code)) {
    std::vector<std::size_t> open;
    int line = 1;
    for (std::size_t i = 0; i < m_tokens.size(); ++i) {
        const std::size_t from = i == 0 ? 0 : startOf(i - 1);
        line += static_cast<int>(std::ranges::count(std::string_view(m_code).substr(from, startOf(i) - from), '\n'));
        m_lines.push_back(line);
        const bool opens = isAmong(word(i), {"(", "[", "{"});
        m_partners.push_back(opens ? m_tokens.size() - 1 : i);
        if (opens) {
            open.push_back(i);
        } else if (isAmong(word(i), {")", "]", "}"}) && !open.empty()) {
            m_partners[open.back()] = i;
            open.pop_back();
        }
    }
    findFunctions();
}

void Outline::findFunctions() {
    std::size_t start = 0;
    std::size_t parameters = 0;
    for (std::size_t at = 0; at < m_tokens.size(); at = partnerOf(at) + 1) {
        if (word(at) == "(" && at > start + 1 && isWordCharacter(word(at - 1).front()) &&
            word(at - 1) != "__attribute__")
            parameters = at;
        if (word(at) != "{" && word(at) != ";")
            continue;
        const auto head = std::span(m_tokens).subspan(start, at - start);
        const auto has = [&](std::string_view each) { return std::ranges::count(head, each) > 0; };
        if (parameters > start && word(at - 1) == ")" && !has("=") && !has("typedef"))
            m_functions.push_back(
                {parameters - 1, partnerOf(parameters), has("kernel") || has("__kernel"),
                 word(at) == "{" ? statementAt(at, m_tokens.size(), 0) : Statement{.first = at, .last = at}});
        start = partnerOf(at) + 1;
    }
}

// NOLINTBEGIN(misc-no-recursion)
Statement Outline::statementAt(std::size_t first, std::size_t end, int depth) const {
    using Kind = Statement::Kind;
    constexpr int deepest = 200;
    if (depth > deepest)
        throw Error("the source nests more than " + std::to_string(deepest) + " statements, which cannot be probed");
    const std::string_view start = word(first);
    if (start == "{") {
        Statement block{Kind::Block, first, std::min(partnerOf(first), end - 1)};
        for (std::size_t at = first + 1; at < block.last; at = block.inner.back().last + 1)
            block.inner.push_back(statementAt(at, block.last, depth + 1));
        return block;
    }
    if (isAmong(start, {"if", "for", "while", "switch"}) && word(first + 1) == "(")
        return headedAt(start == "if" ? Kind::If : start == "switch" ? Kind::Switch : Kind::Loop, first, end, depth);
    if (start == "do" && first + 1 < end) {
        Statement loop{Kind::Loop, first, first, 0, 0, {statementAt(first + 1, end, depth + 1)}};
        loop.last = loop.inner.back().last;
        if (word(loop.last + 1) == "while" && loop.last + 2 < end)
            loop.last = std::min(partnerOf(loop.last + 2) + 1, end - 1);
        return loop;
    }
    return plainAt(first, end, depth);
}

Statement Outline::headedAt(Statement::Kind kind, std::size_t first, std::size_t end, int depth) const {
    const std::size_t close = std::min(partnerOf(first + 1), end - 1);
    if (close + 1 >= end)
        return {Statement::Kind::Prefixed, first, close};
    Statement headed{kind, first, close, first + 1, close, {statementAt(close + 1, end, depth + 1)}};
    if (const std::size_t next = headed.inner.back().last + 1;
        kind == Statement::Kind::If && word(next) == "else" && next + 1 < end)
        headed.inner.push_back(statementAt(next + 1, end, depth + 1));
    headed.last = headed.inner.back().last;
    return headed;
}

/// Without a semicolon before the next keyword or brace, it is a macro.
Statement Outline::plainAt(std::size_t first, std::size_t end, int depth) const {
    using Kind = Statement::Kind;
    const auto prefixed = [&](std::size_t next) {
        Statement prefix{Kind::Prefixed, first, next - 1};
        if (next < end && word(next) != "else")
            prefix.last = prefix.inner.emplace_back(statementAt(next, end, depth + 1)).last;
        return prefix;
    };
    const bool isJump = isAmong(word(first), {"return", "break", "continue", "goto"});
    bool mayBeLabel = word(first) == "case" || word(first + 1) == ":";
    bool mayHoldBraces = isJump;
    for (std::size_t at = first; at < end; at = partnerOf(at) + 1) {
        const std::string_view each = word(at);
        mayHoldBraces = mayHoldBraces || isAmong(each, {"=", "struct", "union", "enum"});
        mayBeLabel = mayBeLabel && each != "?";
        if (each == ";")
            return {isJump ? Kind::Jump : Kind::Simple, first, at};
        if (each == ":" && mayBeLabel)
            return prefixed(at + 1);
        if (at > first &&
            ((each == "{" && !mayHoldBraces) ||
             isAmong(each, {"if", "else", "for", "while", "do", "switch", "return", "break", "continue", "case"})))
            return prefixed(at);
    }
    return prefixed(end);
}
// NOLINTEND(misc-no-recursion)

std::string Outline::text(std::size_t first, std::size_t end) const {
    std::string joined;
    for (std::size_t at = first; at < end; ++at)
        joined += std::string(word(at)) + (at + 1 < end && !touchesNext(at) ? " " : "");
    return joined;
}

std::vector<std::pair<std::size_t, std::size_t>> Outline::partsOf(std::size_t first, std::size_t end,
                                                                  std::string_view mark) const {
    std::vector<std::pair<std::size_t, std::size_t>> parts{{first, end}};
    for (std::size_t at = first; at < end; at = partnerOf(at) + 1) {
        if (word(at) == mark) {
            parts.back().second = at;
            parts.emplace_back(at + 1, end);
        }
    }
    return parts;
}

bool Outline::changesValue(std::size_t token) const {
    const std::string_view mark = word(token);
    if (mark == "+" || mark == "-")
        return touchesNext(token) && word(token + 1) == mark;
    if (mark != "=" || (touchesNext(token) && word(token + 1) == "="))
        return false;
    const std::string_view before = token > 0 && touchesNext(token - 1) ? word(token - 1) : "";
    const bool isShift = token > 1 && word(token - 2) == before;
    return before != "=" && before != "!" && (!isAmong(before, {"<", ">"}) || isShift);
}

} // namespace umatscope
