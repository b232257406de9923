#include "engine/userkernel/syntax/Parser.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

namespace umatscope::syntax {
namespace {

/// It keeps the recursion of the parser and of those who walk its nodes within the stack.
constexpr std::size_t deepestNesting = 1000;

} // namespace

Parser::Nesting::Nesting(Parser& parser) : m_depth(parser.m_depth) {
    if (m_depth >= deepestNesting)
        parser.fail("is nested too deeply");
    ++m_depth;
}

bool Parser::take(std::string_view word) {
    const bool matches = peek() == word;
    m_at += matches ? 1 : 0;
    return matches;
}

void Parser::expect(std::string_view word) {
    if (!take(word))
        fail(fmt::format("has '{}' where '{}' was expected", peek(), word));
}

void Parser::fail(const std::string& cause) const {
    throw Error(fmt::format("line {} {}", m_syntax.lineOf(m_at), cause));
}

void Parser::skipBrackets() {
    for (int depth = 0; !peek().empty();) {
        depth +=
            static_cast<int>(isAmong(peek(), {"(", "[", "{"})) - static_cast<int>(isAmong(peek(), {")", "]", "}"}));
        ++m_at;
        if (depth <= 0)
            return;
    }
}

void Parser::skipAttributes() {
    while (take("__attribute__") || take("__attribute"))
        skipBrackets();
}

Node Parser::finish(Node node) const {
    node.end = m_at;
    for (const Node& part : node.parts)
        node.height = std::max(node.height, part.height + 1);
    if (node.height > deepestNesting)
        fail("is nested too deeply");
    return node;
}

Symbol* Parser::find(std::string_view name) const {
    const auto named = m_syntax.m_symbolsByName.find(name);
    if (named == m_syntax.m_symbolsByName.end())
        return nullptr;
    const std::size_t place = m_place.value_or(m_at);
    const auto visible = std::find_if(named->second.rbegin(), named->second.rend(), [&](const Symbol* each) {
        return each->place < place && place <= each->scopeEnd;
    });
    return visible != named->second.rend() ? *visible : nullptr;
}

Symbol& Parser::declare(const std::string& name, Symbol symbol) {
    Symbol& kept = m_syntax.m_symbols.emplace_back(std::move(symbol));
    m_syntax.m_symbolsByName[name].push_back(&kept);
    m_open.push_back(&kept);
    return kept;
}

void Parser::closeScope(std::size_t kept) {
    for (; m_open.size() > kept; m_open.pop_back())
        m_open.back()->scopeEnd = m_at - 1;
}

void Parser::readProgram() {
    while (!peek().empty()) {
        const std::size_t first = m_at;
        const std::size_t open = m_open.size();
        try {
            readTopLevel();
        } catch (const Error&) {
            closeScope(open);
            for (m_at = first; m_at == first || (!peek().empty() && !isAmong(m_syntax.word(m_at - 1), {";", "}"}));)
                skipBrackets();
        }
    }
}

Node Parser::readExpressionAs(std::size_t place) {
    m_place = place;
    Node read = expression();
    if (!peek().empty())
        fail(fmt::format("has '{}' after an expression", peek()));
    return read;
}

// NOLINTBEGIN(misc-no-recursion)
Node Parser::statement() {
    const Nesting nesting(*this);
    Node node{.kind = Node::Kind::Label, .first = m_at};
    // Only a hint for a loop stands before a statement, and a copy does without that.
    if (peek() == "__attribute__") {
        skipAttributes();
        if (!startsType())
            return statement();
        m_at = node.first;
    }
    if (peek() == "{")
        return block();
    if (isAmong(peek(), {"if", "switch", "while"}))
        return headed(peek() == "if" ? Node::Kind::If : peek() == "switch" ? Node::Kind::Switch : Node::Kind::While);
    if (peek() == "for")
        return forLoop();
    if (take("do")) {
        node.kind = Node::Kind::Do;
        node.mark = node.first;
        node.parts.push_back(statement());
        expect("while");
        expect("(");
        node.parts.push_back(expression());
        expect(")");
        expect(";");
        return finish(std::move(node));
    }
    if (peek() != "case" && !(isName(peek()) && peek(1) == ":"))
        return startsType() ? declaration() : jumpOrSimple();
    for (bool hasValue = m_syntax.word(m_at++) == "case"; hasValue; hasValue = take("..."))
        assignment();
    expect(":");
    node.parts.push_back(statement());
    return finish(std::move(node));
}

Node Parser::block() {
    Node node{.kind = Node::Kind::Block, .first = m_at++};
    const std::size_t open = m_open.size();
    while (!take("}"))
        node.parts.push_back(statement());
    closeScope(open);
    return finish(std::move(node));
}

Node Parser::headed(Node::Kind kind) {
    Node node{.kind = kind, .first = m_at++};
    expect("(");
    node.parts.push_back(expression());
    node.mark = m_at;
    expect(")");
    node.parts.push_back(statement());
    if (kind == Node::Kind::If && take("else"))
        node.parts.push_back(statement());
    return finish(std::move(node));
}

Node Parser::forLoop() {
    Node node{.kind = Node::Kind::For, .first = m_at++};
    const std::size_t open = m_open.size();
    expect("(");
    node.parts.push_back(startsType() ? declaration() : jumpOrSimple());
    for (const std::string_view after : {";", ")"}) {
        node.parts.push_back(peek() == after ? finish({.first = m_at, .isConstant = true}) : expression());
        node.mark = m_at;
        expect(after);
    }
    node.parts.push_back(statement());
    closeScope(open);
    return finish(std::move(node));
}
// NOLINTEND(misc-no-recursion)

Node Parser::jumpOrSimple() {
    Node node{.kind = Node::Kind::Simple, .first = m_at};
    if (isAmong(peek(), {"asm", "__asm", "__asm__"})) {
        node.kind = Node::Kind::Plain;
        while (!peek().empty() && peek() != ";")
            skipBrackets();
    } else if (isAmong(peek(), {"return", "break", "continue", "goto"})) {
        node.kind = Node::Kind::Jump;
        m_at += peek() == "goto" ? 2 : 1;
    }
    if (peek() != ";")
        node.parts.push_back(expression());
    expect(";");
    return finish(std::move(node));
}

} // namespace umatscope::syntax
