#include "engine/userkernel/syntax/Syntax.h"

#include "engine/userkernel/syntax/Parser.h"

namespace umatscope::syntax {

Syntax::Syntax(std::vector<Lexeme> lexemes, Dialect dialect)
    : m_lexemes(std::move(lexemes)), m_end(m_lexemes.size()), m_dialect(dialect) {
    Parser(*this, 0).readProgram();
}

std::vector<const Function*> Syntax::functionsNamed(std::string_view name) const {
    const auto [first, last] = m_functionsByName.equal_range(name);
    std::vector<const Function*> named;
    std::transform(first, last, std::back_inserter(named),
                   [this](const auto& each) { return &m_functions[each.second]; });
    return named;
}

std::string Syntax::text(std::size_t first, std::size_t end) const {
    std::string joined;
    for (std::size_t place = first; place < end; ++place)
        joined.append(word(place)) += ' ';
    return joined;
}

Node Syntax::expressionAt(const std::vector<Lexeme>& lexemes, std::size_t place) {
    m_lexemes.resize(m_end);
    m_lexemes.insert(m_lexemes.end(), lexemes.begin(), lexemes.end());
    return Parser(*this, m_end).readExpressionAs(place);
}

} // namespace umatscope::syntax
