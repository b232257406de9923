#include "engine/base/Text.h"
#include "engine/userkernel/syntax/BuiltIns.h"
#include "engine/userkernel/syntax/Parser.h"

#include <fmt/format.h>

namespace umatscope::syntax {
namespace {

/// From 1 for the operator that binds least. It is 0 for any other word.
int strengthOf(std::string_view word) {
    static const std::map<std::string_view, int> strengths{
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    const auto found = strengths.find(word);
    return found != strengths.end() ? found->second : 0;
}

Type typeOfBinary(std::string_view word, const Type& left, const Type& right) {
    if (word == ",")
        return right.decayed();
    const bool hasAddress = left.isAddress() || right.isAddress();
    if (isAmong(word, {"||", "&&", "==", "!=", "<", ">", "<=", ">="}))
        return hasAddress ? Type::of("int") : commonType(left, right).truth();
    if (hasAddress)
        return left.isAddress() == right.isAddress() ? Type::of("long") : (left.isAddress() ? left : right).decayed();
    return word == "<<" || word == ">>" ? left.promoted() : commonType(left, right);
}

Type typeOfConditional(const Type& condition, const Type& left, const Type& right) {
    if (!left.isNumber() || !right.isNumber())
        return (left.isNumber() ? right : left).decayed();
    // Scalars that a vector chooses between are not promoted.
    const Type common = left.name() == right.name() && condition.isVector() ? left : commonType(left, right);
    return condition.isVector() ? common.withLanes(condition.number.lanes) : common;
}

Node startingWith(Node::Kind kind, Node part, std::size_t mark) {
    Node node{.kind = kind, .first = part.first, .mark = mark};
    node.parts.push_back(std::move(part));
    return node;
}

Node joined(Node left, std::size_t mark, std::string_view word, Node right) {
    Node node = startingWith(Node::Kind::Binary, std::move(left), mark);
    node.type = typeOfBinary(word, node.parts.front().type, right.type);
    node.isConstant = node.parts.front().isConstant && right.isConstant;
    node.parts.push_back(std::move(right));
    return node;
}

void markAddressed(const Node& operand) {
    const Node* whole = &operand;
    while (whole->kind == Node::Kind::Brackets || whole->kind == Node::Kind::Lanes)
        whole = &whole->parts.front();
    if (whole->kind == Node::Kind::Name && whole->symbol != nullptr)
        whole->symbol->isAddressed = true;
}

} // namespace

// NOLINTBEGIN(misc-no-recursion)
Node Parser::expression() {
    Node left = assignment();
    for (std::size_t mark = m_at; take(","); mark = m_at) {
        Node right = assignment();
        left = finish(joined(std::move(left), mark, ",", std::move(right)));
    }
    return left;
}

Node Parser::assignment() {
    const Nesting nesting(*this);
    Node left = binary(0);
    if (peek() == "?" && peek(1) == ":") {
        const std::size_t mark = std::exchange(m_at, m_at + 2);
        Node right = assignment();
        return finish(joined(std::move(left), mark, "?", std::move(right)));
    }
    if (take("?")) {
        Node node = startingWith(Node::Kind::Conditional, std::move(left), m_at - 1);
        node.parts.push_back(expression());
        expect(":");
        node.parts.push_back(assignment());
        node.type = typeOfConditional(node.parts[0].type, node.parts[1].type, node.parts[2].type);
        node.isConstant = std::ranges::all_of(node.parts, &Node::isConstant);
        return finish(std::move(node));
    }
    if (!peek().ends_with('='))
        return left;
    Node node = startingWith(Node::Kind::Assignment, std::move(left), m_at++);
    node.type = node.parts.front().type.in(Space::Private);
    node.parts.push_back(assignment());
    return finish(std::move(node));
}

Node Parser::binary(int weakest) {
    Node left = unary();
    while (strengthOf(peek()) > weakest) {
        const std::size_t mark = m_at++;
        Node right = binary(strengthOf(m_syntax.word(mark)));
        left = finish(joined(std::move(left), mark, m_syntax.word(mark), std::move(right)));
    }
    return left;
}

Node Parser::unary() {
    const Nesting nesting(*this);
    const std::string_view word = peek();
    Node node{.kind = Node::Kind::Prefix, .first = m_at, .mark = m_at};
    if (isAmong(word, {"sizeof", "vec_step", "__alignof__", "_Alignof"})) {
        ++m_at;
        peek() == "(" && startsType(1) ? skipBrackets() : static_cast<void>(unary());
        return finish(
            {.first = node.first, .type = Type::of(word == "vec_step" ? "int" : "ulong"), .isConstant = true});
    }
    if (word == "(" && startsType(1))
        return cast();
    if (!isAmong(word, {"++", "--", "+", "-", "~", "!", "*", "&"}))
        return postfix(primary());
    ++m_at;
    const Node& operand = node.parts.emplace_back(unary());
    node.type = word == "*"        ? operand.type.target()
                : word == "&"      ? Type::pointerTo(operand.type)
                : word == "!"      ? operand.type.truth()
                : word.size() == 1 ? operand.type.promoted()
                                   : operand.type.in(Space::Private);
    node.isConstant = operand.isConstant && word != "*";
    if (word == "&")
        markAddressed(operand);
    return finish(std::move(node));
}

Node Parser::cast() {
    Node node{.kind = Node::Kind::List, .first = m_at++};
    node.type = typeName();
    expect(")");
    if (peek() == "{") {
        node.parts.push_back(initialiser());
        return postfix(finish(std::move(node)));
    }
    const bool isLiteral = node.type.isVector() && peek() == "(" && !startsType(1);
    if (isLiteral)
        readArguments(node);
    else
        node.parts.push_back(unary());
    node.kind = isLiteral ? Node::Kind::List : Node::Kind::Cast;
    node.isConstant = std::ranges::all_of(node.parts, &Node::isConstant);
    return isLiteral ? postfix(finish(std::move(node))) : finish(std::move(node));
}

Node Parser::primary() {
    const std::string_view word = peek();
    const bool hasDoubles = m_syntax.m_dialect.hasDoubleLiterals;
    Node node{.first = m_at++};
    if (word == "(") {
        node.kind = Node::Kind::Brackets;
        const Node& inside = node.parts.emplace_back(peek() == "{" ? block() : expression());
        // A block in brackets has the value of its last statement.
        const bool hasLast =
            inside.kind == Node::Kind::Block && !inside.parts.empty() && inside.parts.back().parts.size() == 1;
        node.type = hasLast ? inside.parts.back().parts.front().type : inside.type;
        node.isConstant = inside.isConstant;
        expect(")");
    } else if (isName(word) && !word.ends_with('"') && !word.ends_with('\'')) {
        node.kind = Node::Kind::Name;
        node.symbol = find(word);
        node.type = node.symbol != nullptr ? node.symbol->type : typeOfConstant(word, hasDoubles);
        node.isConstant = node.symbol == nullptr || node.symbol->kind == Symbol::Kind::Enumerator;
    } else if (word.size() > 1 ? word.find_first_of("0123456789\"'") < 2 : word >= "0" && word <= "9") {
        node.type = typeOfLiteral(word, hasDoubles);
        node.isConstant = true;
        while (word.ends_with('"') && peek().ends_with('"'))
            ++m_at;
    } else {
        fail(fmt::format("has '{}' where a value was expected", word));
    }
    return finish(std::move(node));
}

Node Parser::postfix(Node operand) {
    while (isAmong(peek(), {"(", "[", ".", "->", "++", "--"})) {
        if (peek() == "(") {
            operand = call(operand);
        } else if (peek() == "." || peek() == "->") {
            operand = member(std::move(operand));
        } else if (take("[")) {
            Node node = startingWith(Node::Kind::Subscript, std::move(operand), m_at - 1);
            node.parts.push_back(expression());
            const Type& whole = node.parts.front().type;
            node.type = whole.isVector() ? whole.withLanes(1).in(whole.space) : whole.target();
            expect("]");
            operand = finish(std::move(node));
        } else {
            Node node = startingWith(Node::Kind::Postfix, std::move(operand), m_at++);
            node.type = node.parts.front().type.in(Space::Private);
            operand = finish(std::move(node));
        }
    }
    return operand;
}

void Parser::readArguments(Node& node) {
    expect("(");
    for (bool hasMore = peek() != ")"; hasMore; hasMore = take(","))
        node.parts.push_back(assignment());
    expect(")");
}

Node Parser::call(const Node& function) {
    if (function.bare().kind != Node::Kind::Name)
        fail("calls what is no function");
    Node node{.kind = Node::Kind::Call,
              .first = function.first,
              .mark = function.bare().first,
              .symbol = function.bare().symbol};
    readArguments(node);
    std::vector<Type> arguments;
    std::ranges::transform(node.parts, std::back_inserter(arguments), &Node::type);
    node.type = node.symbol != nullptr ? node.symbol->type : typeOfCall(m_syntax.word(node.mark), arguments);
    // Overloads are not told apart, so their result is known only if they agree.
    for (const Function* other : m_syntax.functionsNamed(m_syntax.word(node.mark))) {
        if (other->result.kind != node.type.kind || (node.type.isNumber() && other->result.name() != node.type.name()))
            node.type = {};
    }
    return finish(std::move(node));
}
// NOLINTEND(misc-no-recursion)

Node Parser::member(Node whole) {
    const Type owner = peek() == "->" ? whole.type.target() : whole.type;
    Node node = startingWith(owner.isVector() ? Node::Kind::Lanes : Node::Kind::Member, std::move(whole), m_at++);
    const std::string_view name = m_syntax.word(m_at++);
    if (owner.isVector())
        node.type = owner.withLanes(lanesNamed(name, owner.number.lanes).size()).in(owner.space);
    else if (owner.members != nullptr && owner.members->contains(name))
        node.type = owner.members->find(name)->second.in(owner.space);
    return finish(std::move(node));
}

} // namespace umatscope::syntax
