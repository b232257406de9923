#include "engine/platform/Error.h"
#include "engine/userkernel/syntax/Parser.h"

namespace umatscope::syntax {
namespace {

std::string_view withoutUnderscores(std::string_view word) {
    word.remove_prefix(word.starts_with("__") ? 2 : 0);
    word.remove_suffix(word.ends_with("__") ? 2 : 0);
    return word;
}

std::optional<Space> spaceNamed(std::string_view word) {
    constexpr std::array<std::string_view, 5> names{"private", "local", "global", "constant", "generic"};
    const auto* found = std::ranges::find(names, withoutUnderscores(word));
    return found != names.end() ? std::optional(static_cast<Space>(found - names.begin())) : std::nullopt;
}

bool isQualifier(std::string_view word) {
    return spaceNamed(word) ||
           isAmong(withoutUnderscores(word), {"const", "volatile", "restrict", "static", "inline", "extern", "register",
                                              "kernel", "typedef", "read_only", "write_only", "read_write"});
}

bool isIntegerWord(std::string_view word) {
    return isAmong(word, {"unsigned", "signed", "char", "short", "int", "long"});
}

} // namespace

bool Parser::startsType(std::size_t ahead) const {
    const std::string_view word = peek(ahead);
    if (const Symbol* symbol = find(word))
        return symbol->kind == Symbol::Kind::Typedef;
    return isQualifier(word) || isIntegerWord(word) || Type::builtIn(word) ||
           isAmong(word, {"struct", "union", "enum", "__typeof__", "__typeof", "__attribute__"});
}

bool Parser::takeQualifier(Specifiers& found, std::optional<Space>& space) {
    skipAttributes();
    if (!isQualifier(peek()) || find(peek()) != nullptr)
        return false;
    const std::string_view word = withoutUnderscores(m_syntax.word(m_at++));
    space = spaceNamed(word) ? spaceNamed(word) : space;
    found.isTypedef |= word == "typedef";
    found.isKernel |= word == "kernel";
    found.isStatic |= word == "static" || word == "extern";
    return true;
}

// NOLINTBEGIN(misc-no-recursion)
Parser::Specifiers Parser::specifiers() {
    const Nesting nesting(*this);
    Specifiers found;
    std::optional<Space> space;
    std::optional<Type> named;
    std::optional<bool> hasSign;
    std::string_view whole = "int";
    while (true) {
        if (takeQualifier(found, space))
            continue;
        if (isIntegerWord(peek())) {
            const std::string_view word = m_syntax.word(m_at++);
            hasSign = hasSign.value_or(true) && word != "unsigned";
            whole = isAmong(word, {"char", "short", "long"}) ? word : whole;
        } else if (!named && !hasSign && startsType()) {
            named = basicType();
        } else {
            break;
        }
    }
    found.type = named.value_or(Type::of(whole).asWhole(hasSign.value_or(true)));
    found.type = found.type.in(space.value_or(found.type.space));
    return found;
}

Type Parser::basicType() {
    const std::string_view word = m_syntax.word(m_at++);
    if (word == "struct" || word == "union")
        return structType();
    if (word == "enum")
        return enumType();
    if (withoutUnderscores(word) == "typeof") {
        expect("(");
        Type type = startsType() ? typeName() : expression().type;
        expect(")");
        return type;
    }
    const Symbol* symbol = find(word);
    return symbol != nullptr ? symbol->type : Type::builtIn(word).value_or(Type());
}

Type Parser::structType() {
    skipAttributes();
    const std::size_t place = m_at;
    const std::string tag = isName(peek()) ? ' ' + std::string(m_syntax.word(m_at++)) : "";
    const Symbol* known = tag.empty() ? nullptr : find(tag);
    if (known != nullptr && peek() != "{")
        return known->type;
    // A struct that was only announced gets its members now.
    const auto announced = std::ranges::find_if(m_syntax.m_structs, [&](const Type::Members& each) {
        return known != nullptr && known->type.members == &each && each.empty();
    });
    Type::Members& members = announced != m_syntax.m_structs.end() ? *announced : m_syntax.m_structs.emplace_back();
    Type type{.kind = Type::Kind::Struct, .members = &members};
    if (!tag.empty())
        declare(tag, {Symbol::Kind::Tag, type, place});
    for (const bool hasBody = take("{"); hasBody && !take("}"); expect(";")) {
        const Type base = specifiers().type;
        if (peek() == ";" && base.members != nullptr && base.members != &members)
            members.insert(base.members->begin(), base.members->end());
        for (bool hasMore = peek() != ";"; hasMore; hasMore = take(",")) {
            const Declared declared = declarator(base);
            members[std::string(m_syntax.word(declared.name.value_or(SIZE_MAX)))] = declared.type;
        }
    }
    return type;
}

Type Parser::enumType() {
    skipAttributes();
    m_at += isName(peek()) ? 1 : 0;
    for (const bool hasBody = take("{"); hasBody && !take("}"); take(",")) {
        if (!isName(peek()))
            expect("}");
        declare(std::string(peek()), {Symbol::Kind::Enumerator, Type::of("int"), m_at});
        ++m_at;
        if (take("="))
            assignment();
    }
    return Type::of("int");
}

Parser::Declared Parser::declarator(Type base) {
    const Nesting nesting(*this);
    skipAttributes();
    while (take("*")) {
        const bool isGeneric = m_syntax.m_dialect.hasGenericPointers && base.space == Space::Private;
        Specifiers ignored;
        std::optional<Space> space;
        while (takeQualifier(ignored, space)) {
        }
        base = Type::pointerTo(isGeneric ? base.in(Space::Generic) : base).in(space.value_or(Space::Private));
    }
    Declared declared;
    if (peek() == "(" && (peek(1) == "*" || (isName(peek(1)) && !startsType(1)))) {
        // The extents after the brackets apply first.
        const std::size_t inside = m_at + 1;
        skipBrackets();
        const Type outer = withExtents(base);
        const std::size_t after = std::exchange(m_at, inside);
        declared = declarator(outer);
        m_at = after;
    } else {
        if (isName(peek()))
            declared.name = m_at++;
        skipAttributes();
        declared.type = withExtents(base);
    }
    skipAttributes();
    return declared;
}

Type Parser::withExtents(const Type& element) {
    if (peek() != "[")
        return element;
    const Nesting nesting(*this);
    const std::size_t open = m_at;
    skipBrackets();
    std::string extent = m_syntax.text(open + 1, m_at - 1);
    return {.kind = Type::Kind::Array,
            .space = element.space,
            .inner = std::make_shared<const Type>(withExtents(element)),
            .text = std::move(extent)};
}

Node Parser::initialiser() {
    if (peek() != "{")
        return assignment();
    const Nesting nesting(*this);
    Node list{.kind = Node::Kind::List, .first = m_at++, .isConstant = true};
    while (!take("}")) {
        while (peek() == "." || peek() == "[")
            peek() == "." ? static_cast<void>(m_at += 2) : skipBrackets();
        take("=");
        list.isConstant &= list.parts.emplace_back(initialiser()).isConstant;
        if (peek() != "}")
            expect(",");
    }
    return finish(std::move(list));
}
// NOLINTEND(misc-no-recursion)

Node Parser::declaration() {
    const std::size_t first = m_at;
    const Specifiers found = specifiers();
    return declarators(first, found, declarator(found.type));
}

Node Parser::declarators(std::size_t first, const Specifiers& found, Declared declared) {
    Node node{.kind = Node::Kind::Declaration, .first = first};
    while (declared.name) {
        Symbol& symbol =
            declare(std::string(m_syntax.word(*declared.name)),
                    {.kind = found.isTypedef ? Symbol::Kind::Typedef : Symbol::Kind::Variable,
                     .type = declared.type,
                     .place = *declared.name,
                     .isStatic = !m_isInFunction || found.isStatic || declared.type.space == Space::Constant});
        Node part{.kind = Node::Kind::Declarator, .first = *declared.name, .type = declared.type, .symbol = &symbol};
        if (take("=")) {
            const Node& value = part.parts.emplace_back(initialiser());
            symbol.initialiser = {value.first, value.end};
        }
        node.parts.push_back(finish(std::move(part)));
        declared = take(",") ? declarator(found.type) : Declared();
    }
    expect(";");
    return finish(std::move(node));
}

void Parser::readTopLevel() {
    const std::size_t first = m_at;
    m_isInFunction = false;
    const Specifiers found = specifiers();
    const Declared declared = declarator(found.type);
    if (declared.name && peek() == "(")
        readFunction({.first = first,
                      .name = *declared.name,
                      .open = m_at,
                      .isKernel = found.isKernel,
                      .result = declared.type});
    else
        declarators(first, found, declared);
}

void Parser::readFunction(Function function) {
    const std::string name(m_syntax.word(function.name));
    declare(name, {Symbol::Kind::Function, function.result, function.name});
    const std::size_t open = m_open.size();
    expect("(");
    m_at += peek() == "void" && peek(1) == ")" ? 1 : 0;
    for (bool hasMore = peek() != ")"; hasMore; hasMore = take(",")) {
        const Declared declared = declarator(specifiers().type);
        function.parameters.push_back(
            &declare(std::string(m_syntax.word(declared.name.value_or(SIZE_MAX))),
                     {Symbol::Kind::Parameter, declared.type.decayed(), declared.name.value_or(m_at)}));
    }
    function.close = m_at;
    expect(")");
    skipAttributes();
    m_isInFunction = true;
    if (const std::size_t brace = m_at; peek() == "{") {
        try {
            function.body = block();
        } catch (const Error& error) {
            function.failure = error.what();
            m_at = brace;
            skipBrackets();
        }
    } else {
        expect(";");
    }
    closeScope(open);
    function.end = m_at;
    m_syntax.m_functionsByName.emplace(name, m_syntax.m_functions.size());
    m_syntax.m_functions.push_back(std::move(function));
}

} // namespace umatscope::syntax
