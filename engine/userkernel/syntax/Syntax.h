#pragma once

#include "engine/userkernel/source/Preprocessed.h"
#include "engine/userkernel/syntax/Type.h"

#include <deque>

namespace umatscope::syntax {

/// A name that the source declares. Places count lexemes.
struct Symbol {
    enum class Kind : std::uint8_t { Variable, Parameter, Function, Typedef, Enumerator, Tag };

    Kind kind = Kind::Variable;
    /// Of a function, its result.
    Type type;
    /// Where its name stands, which no other symbol shares.
    std::size_t place = 0;
    std::size_t scopeEnd = SIZE_MAX;
    /// It lies outside all functions, or is static or __constant, so its initialiser is constant.
    bool isStatic = false;
    /// The operator & is applied to it.
    bool isAddressed = false;
    /// Its first lexeme and the one after its last. They are equal if it has none.
    std::pair<std::size_t, std::size_t> initialiser;

    bool hasInitialiser() const { return initialiser.second > initialiser.first; }
};

/// An expression or a statement. What lies between its parts, such as a cast's type, is in the lexemes alone.
struct Node {
    enum class Kind : std::uint8_t {
        /// A literal, a sizeof, an asm, or a part of a loop's head that is left out.
        Plain,
        Name,
        Brackets,
        Subscript,
        /// With a dot or an arrow.
        Member,
        Lanes,
        Call,
        Prefix,
        Postfix,
        Cast,
        /// A vector literal, or an initialiser in braces.
        List,
        Binary,
        Conditional,
        Assignment,

        Declaration,
        /// Its one part, if it has any, is its initialiser.
        Declarator,
        /// An expression or nothing, with a semicolon.
        Simple,
        Block,
        /// These two have their condition first.
        If,
        Switch,
        /// The parts are the start, the condition, the step and the body.
        For,
        While,
        /// The body comes before the condition.
        Do,
        /// A label or a case, with the statement that follows it.
        Label,
        Jump,
    };

    Kind kind = Kind::Plain;
    std::size_t first = 0;
    std::size_t end = 0;
    /// The place of its operator, or of the bracket that ends a statement's head.
    std::size_t mark = 0;
    std::vector<Node> parts;
    Type type;
    /// What a Name, a Call or a Declarator names. Null for what OpenCL defines.
    Symbol* symbol = nullptr;
    bool isConstant = false;
    /// The levels of nodes below it.
    std::size_t height = 0;

    /// The expression inside any brackets.
    const Node& bare() const {
        const Node* inside = this;
        while (inside->kind == Kind::Brackets)
            inside = &inside->parts.front();
        return *inside;
    }
};

/// A function's definition or its prototype.
struct Function {
    std::size_t first = 0;
    std::size_t end = 0;
    /// The places of its name and of the brackets around its parameters.
    std::size_t name = 0;
    std::size_t open = 0;
    std::size_t close = 0;
    bool isKernel = false;
    Type result;
    std::vector<const Symbol*> parameters;
    /// It is a Block in a definition.
    Node body;
    /// Why its body cannot be read, with the line. Empty if it can.
    std::string failure;
};

/// What the build options and the device change about the language.
struct Dialect {
    bool hasDoubleLiterals = true;
    bool hasGenericPointers = false;
};

/// The functions of a source that the compiler has accepted, with a type for each expression.
class Syntax {
public:
    Syntax(std::vector<Lexeme> lexemes, Dialect dialect);
    Syntax(const Syntax&) = delete;
    Syntax& operator=(const Syntax&) = delete;
    ~Syntax() = default;

    const std::vector<Function>& functions() const { return m_functions; }
    /// Those of one name, in their order.
    std::vector<const Function*> functionsNamed(std::string_view name) const;
    /// The place after the source's last lexeme.
    std::size_t end() const { return m_end; }
    /// Empty beyond the last.
    std::string_view word(std::size_t place) const {
        return place < m_lexemes.size() ? m_lexemes[place].text : std::string_view();
    }
    int lineOf(std::size_t place) const { return m_lexemes.at(std::min(place, m_lexemes.size() - 1)).line; }
    /// The lexemes from `first` up to `end`, each with a space after it.
    std::string text(std::size_t first, std::size_t end) const;
    std::string text(const Node& node) const { return text(node.first, node.end); }

    /// Reads further lexemes as an expression that stands at that place. Throws Error.
    Node expressionAt(const std::vector<Lexeme>& lexemes, std::size_t place);

private:
    friend class Parser;

    std::vector<Lexeme> m_lexemes;
    std::size_t m_end;
    Dialect m_dialect;
    std::vector<Function> m_functions;
    std::multimap<std::string, std::size_t, std::less<>> m_functionsByName;
    std::deque<Symbol> m_symbols;
    /// A tag's name starts with a space.
    std::map<std::string, std::vector<Symbol*>, std::less<>> m_symbolsByName;
    std::deque<Type::Members> m_structs;
};

} // namespace umatscope::syntax
