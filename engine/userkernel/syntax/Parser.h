#pragma once

#include "engine/userkernel/syntax/Syntax.h"

#include <utility>

namespace umatscope::syntax {

/// Fills a Syntax by recursive descent. It trusts the compiler to have refused what is wrong, and throws Error at what
/// it does not know.
class Parser {
public:
    Parser(Syntax& syntax, std::size_t first) : m_syntax(syntax), m_at(first) {}

    /// A declaration that it cannot read stays in the lexemes alone.
    void readProgram();
    /// All remaining lexemes, with the names that are visible at that place.
    Node readExpressionAs(std::size_t place);

private:
    struct Specifiers {
        Type type;
        bool isTypedef = false;
        bool isKernel = false;
        bool isStatic = false;
    };

    struct Declared {
        Type type;
        /// Nothing for a type without a name.
        std::optional<std::size_t> name;
    };

    /// Counts one level of recursion while it lives.
    class Nesting {
    public:
        explicit Nesting(Parser& parser);
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --m_depth; }

    private:
        std::size_t& m_depth;
    };

    // Parser.cpp has the lexemes, the scopes and the statements.
    std::string_view peek(std::size_t ahead = 0) const { return m_syntax.word(m_at + ahead); }
    bool take(std::string_view word);
    void expect(std::string_view word);
    [[noreturn]] void fail(const std::string& cause) const;
    /// Moves past the bracket that closes the one at hand.
    void skipBrackets();
    void skipAttributes();
    /// The node from `first` up to the lexeme at hand.
    Node finish(Node node) const;
    Symbol* find(std::string_view name) const;
    Symbol& declare(const std::string& name, Symbol symbol);
    /// Ends the scope of all but the first symbols at the lexeme that was read last.
    void closeScope(std::size_t kept);
    Node statement();
    Node block();
    Node headed(Node::Kind kind);
    Node forLoop();
    Node jumpOrSimple();

    // ParseDeclarations.cpp
    bool startsType(std::size_t ahead = 0) const;
    Specifiers specifiers();
    bool takeQualifier(Specifiers& found, std::optional<Space>& space);
    Type basicType();
    Type structType();
    Type enumType();
    Declared declarator(Type base);
    Type withExtents(const Type& element);
    Type typeName() { return declarator(specifiers().type).type; }
    Node declaration();
    Node declarators(std::size_t first, const Specifiers& found, Declared declared);
    void readTopLevel();
    void readFunction(Function function);
    Node initialiser();

    // ParseExpressions.cpp
    Node expression();
    Node assignment();
    Node binary(int weakest);
    Node unary();
    Node cast();
    Node primary();
    Node postfix(Node operand);
    Node call(const Node& function);
    Node member(Node whole);
    void readArguments(Node& node);

    Syntax& m_syntax;
    std::size_t m_at;
    /// Where names are looked up, unless that is the lexeme at hand.
    std::optional<std::size_t> m_place;
    std::vector<Symbol*> m_open;
    bool m_isInFunction = false;
    std::size_t m_depth = 0;
};

} // namespace umatscope::syntax
