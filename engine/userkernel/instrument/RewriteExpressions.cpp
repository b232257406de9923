#include "engine/base/ScopeExit.h"
#include "engine/base/Text.h"
#include "engine/userkernel/instrument/Rewriter.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using syntax::Type;

/// Compilers refuse brackets that are nested deeper than 256.
constexpr std::size_t mostChecksAround = 60;

std::string anyOf(const Type& type, const std::string& test) {
    return type.isVector() ? "any(" + test + ')' : test;
}

std::string castTo(const Type& type, const std::string& text) {
    return fmt::format("{}({})", type.isVector() ? "convert_" + type.name() : '(' + type.name() + ')', text);
}

/// The body of a function that gives a + b, a - b or a * b, and reports a signed overflow.
std::string overflowTest(const Type& type, std::string_view mark) {
    const std::string unsignedName = type.asWhole(false).name();
    const Type wide = Type::of("long", type.number.lanes);
    const std::string test = type.laneBytes() < 8 ? fmt::format("{} {} {} != {}", castTo(wide, "a"), mark,
                                                                castTo(wide, "b"), castTo(wide, "r"))
                             : mark == "*"        ? "mul_hi(a, b) != r >> 63"
                             : mark == "+"        ? "((a ^ r) & (b ^ r)) < 0"
                                                  : "((a ^ b) & (a ^ r)) < 0";
    return fmt::format(
        "const {0} r = as_{0}(as_{1}(a) {2} as_{1}(b)); if ({3}) umat_miscalculate(me, site, 0, true); return r;",
        type.name(), unsignedName, mark, anyOf(type, test));
}

std::string divisionTest(const Type& type, std::string_view mark) {
    const auto guard = [&](const std::string& test, int value) {
        return fmt::format("if ({}) {{ umat_miscalculate(me, site, {}, true); return ({})0; }} ", anyOf(type, test),
                           value, type.name());
    };
    const std::string lowest =
        fmt::format("({})({})(1ul << {})", type.name(), type.withLanes(1).name(), 8 * type.laneBytes() - 1);
    return guard(fmt::format("b == ({})0", type.name()), 0) +
           (type.isSigned() ? guard(fmt::format("a == {} && b == ({})-1", lowest, type.name()), 1) : "") +
           fmt::format("return a {} b;", mark);
}

/// It tests the bits, since -cl-fast-relaxed-math takes isnan for false.
std::string exceedsLargest(const Type& type, bool withInfinity) {
    const bool isDouble = type.laneBytes() == sizeof(double);
    return fmt::format("(as_{}(a) & {}) {} {}", type.asWhole(true).name(),
                       isDouble ? "0x7fffffffffffffff" : "0x7fffffff", withInfinity ? ">=" : ">",
                       isDouble ? "0x7ff0000000000000" : "0x7f800000");
}

} // namespace

// NOLINTBEGIN(misc-no-recursion)
std::string Rewriter::value(const Node& node) {
    std::string text = unchecked(node);
    const bool isArithmetic =
        node.bare().kind == Node::Kind::Binary && isAmong(word(node.bare().mark), {"+", "-", "*", "/"});
    return isArithmetic && !node.isConstant ? real(text, node.type, lineOf(node.bare())) : text;
}

/// A sum of products is not interrupted by a test for NaNs, so that the compiler fuses it as in the original.
std::string Rewriter::unchecked(const Node& node) {
    const auto values = [&] { return copy(node, [this](const Node& part) { return value(part); }); };
    const std::string_view mark = word(node.mark);
    if (node.isConstant || node.kind == Node::Kind::Plain) {
        std::string text = m_syntax.text(node);
        return text.find("NAN ") != std::string::npos ? loaded(text, node.type) : text;
    }
    if (node.type.kind == Type::Kind::Array && node.kind != Node::Kind::List)
        return place(node);
    switch (node.kind) {
    case Node::Kind::Name:
    case Node::Kind::Subscript:
    case Node::Kind::Member:
    case Node::Kind::Lanes:
        return load(node);
    case Node::Kind::Brackets:
        if (node.parts.front().kind != Node::Kind::Block)
            return '(' + unchecked(node.parts.front()) + ')';
        return '(' + statement(node.parts.front(), {.isVoted = false}) + ')';
    case Node::Kind::Call:
        return call(node);
    case Node::Kind::Conditional:
        return conditional(node);
    case Node::Kind::Assignment:
    case Node::Kind::Postfix:
        return assignment(node);
    case Node::Kind::Prefix:
        return prefixed(node);
    case Node::Kind::Cast:
        // A comma in the brackets after a vector's type would list its lanes.
        return copy(node, [this](const Node& part) { return '(' + value(part) + ')'; });
    case Node::Kind::Binary:
        break;
    default:
        return values();
    }
    if (!isAmong(mark, {"+", "-", "*", "/", "%"}) || node.parts.front().type.isAddress()) {
        addWork(node.type, mark == "," ? 0 : 1);
        return values();
    }
    const std::size_t more = node.type.isWhole() ? 1 : 0;
    m_checksAround += more;
    const auto operand = [&](const Node& part) { return node.type.isFloating() ? unchecked(part) : value(part); };
    const std::string left = operand(node.parts.front());
    const std::string right = operand(node.parts.back());
    m_checksAround -= more;
    return operation(node, mark, left, right);
}

std::string Rewriter::plain(const Node& node) {
    const ScopeExit restore([this, before = std::exchange(m_isPlain, true)] { m_isPlain = before; });
    return value(node);
}

std::string Rewriter::prefixed(const Node& node) {
    const std::string_view mark = word(node.mark);
    const Node& operand = node.parts.front();
    if (mark == "*" || mark.size() == 2)
        return mark == "*" ? load(node) : assignment(node);
    if (mark == "-" && node.type.isSigned() && findsMistakes())
        return '(' + operation(node, mark, '(' + node.type.name() + ")0", value(operand)) + ')';
    return m_syntax.text(node.mark, node.mark + 1) + (mark == "&" ? place(operand) : value(operand));
}

std::string Rewriter::countedConditional(const Node& node) {
    const ScopeExit restore([this, before = m_working] { m_working = before; });
    const std::string test = value(node.parts.front());
    const std::size_t site = addSite({Site::Kind::Branch, lineOf(node)});
    std::string text = fmt::format("umat_branch(umat_self, {}, ({}) != 0)", site, test);
    for (const Node& arm : std::span(node.parts).subspan(1)) {
        const std::size_t own = *(m_working = addSite({Site::Kind::Arm, m_syntax.lineOf(arm.first)}));
        text += fmt::format(" {} (umat_pass(umat_self, {}), {})", own == site + 1 ? '?' : ':', own, value(arm));
        (own == site + 1 ? m_out.sites[site].bodyEnd : m_out.sites[site].elseEnd) = m_out.sites.size();
    }
    return text;
}

std::string Rewriter::conditional(const Node& node) {
    if (m_order.aim == Aim::Cost && counts() && node.type.isNumber() && !node.parts.front().type.isVector() &&
        node.parts.front().type.kind != Type::Kind::Unknown)
        return countedConditional(node);
    addWork(node.type, 1);
    const ScopeExit restore([this, before = m_isSpeculative] { m_isSpeculative = before; });
    m_isSpeculative |= node.parts.front().type.isVector();
    if (node.type.isAddress() && watchesMemory())
        m_chosenOrigins[&node] = temporary("umat_origin");
    return copy(node, [&](const Node& part) {
        const bool isPointer = &part != &node.parts.front() && node.type.isAddress() && watchesMemory();
        return isPointer ? comingFrom(part, m_chosenOrigins[&node]) : value(part);
    });
}

/// Bits that are shifted, masked or inverted are meant to be cut off, and so are constants such as -1.
std::string Rewriter::converted(const Node& node, const Type& to) {
    const Node& inside = node.bare();
    const bool isOnBits = (inside.kind == Node::Kind::Binary || inside.kind == Node::Kind::Prefix) &&
                          isAmong(word(inside.mark), {"~", "<<", "^", "|"});
    std::string text = value(node);
    const bool picksConstant =
        inside.kind == Node::Kind::Conditional && inside.parts[1].isConstant && inside.parts[2].isConstant;
    return node.isConstant || picksConstant || isOnBits ? text : narrowed(text, node.type, to, lineOf(inside));
}
// NOLINTEND(misc-no-recursion)

/// `node` gives the line and the type in which the operator works.
std::string Rewriter::operation(const Node& node, std::string_view mark, const std::string& left,
                                const std::string& right) {
    const Type& type = node.type;
    const bool divides = mark == "/" || mark == "%";
    addWork(type, divides ? 10 : 1);
    std::string text = fmt::format("{} {} {}", left, mark, right);
    if (findsMistakes() && type.kind == Type::Kind::Unknown)
        cannotFollow(lineOf(node), "its arithmetic is not watched, since a type is not known");
    const bool isRisky =
        divides ? type.isWhole() && !m_isSpeculative : type.isSigned() && isAmong(mark, {"+", "-", "*"});
    if (!findsMistakes() || !isRisky)
        return text;
    if (m_checksAround > mostChecksAround) {
        cannotFollow(lineOf(node),
                     fmt::format("of one expression, only the last {} operators are watched", mostChecksAround));
        return text;
    }
    static const std::map<std::string_view, std::string_view> names{
        {"+", "sum"}, {"-", "difference"}, {"*", "product"}, {"/", "quotient"}, {"%", "remainder"}};
    const std::string name = fmt::format("umat_{}_{}", names.at(mark), type.name());
    define(fmt::format("static inline {0} {1}(umat_item* me, uint site, {0} a, {0} b) {{ {2} }}", type.name(), name,
                       divides ? divisionTest(type, mark) : overflowTest(type, mark)));
    const std::size_t site = addSite(
        {divides ? Site::Kind::Division : Site::Kind::Overflow, lineOf(node), std::string(names.at(mark)), type});
    return fmt::format("{}(umat_self, {}, {}, {})", name, site, left, right);
}

/// A change of the sign alone is not reported, since `int x = get_global_id(0) - 1` and bytes in a char rely on it.
std::string Rewriter::narrowed(const std::string& text, const Type& from, const Type& to, int line) {
    if (!findsMistakes() || !to.isWhole() || to.isBool || to.isVector() || !from.isNumber() || from.isVector() ||
        (from.isWhole() && from.laneBytes() <= to.laneBytes()) || to.laneBytes() == 8)
        return text;
    Range range = to.number.scalar->range;
    if (to.laneBytes() == 4 && from.isWhole())
        range = {INT32_MIN, UINT32_MAX};
    else if (to.name() == "char" && to.space == syntax::Space::Global)
        range.highest = UINT8_MAX;
    const std::string taken = from.isWhole() ? from.promoted().asWhole(true).name() : from.name();
    const std::string name = fmt::format("umat_{}_to_{}{}", taken, to.name(), range.highest);
    const std::string test = from.isWhole()
                                 ? fmt::format("a < {:.0f}l || a > {:.0f}l", range.lowest, range.highest)
                                 : fmt::format("a - {:.1f}f <= -1 || a >= {:.1f}f", range.lowest, range.highest + 1);
    define(fmt::format("static inline {0} {1}(umat_item* me, uint site, {0} a) {{ if ({2}) umat_miscalculate(me, site, "
                       "convert_int_sat(a), false); return a; }}",
                       taken, name, test));
    return fmt::format("{}(umat_self, {}, ({}))", name, addSite({Site::Kind::Narrowing, line, to.name(), from}), text);
}

std::string Rewriter::real(const std::string& text, const Type& type, int line) {
    if (!findsMistakes() || !type.isFloating())
        return text;
    const std::string isNan = exceedsLargest(type, false);
    define(fmt::format(
        "static inline {0} umat_real_{0}(umat_item* me, uint site, {0} a) {{ return {1} && umat_make_nan(me, "
        "site) ? ({2} ? ({0})(uchar)me->log->filling : a) : a; }}",
        type.name(), anyOf(type, isNan), isNan));
    return fmt::format("umat_real_{}(umat_self, {}, {})", type.name(), addSite({Site::Kind::Real, line}), text);
}

/// A number that comes from outside, after which a NaN is no longer made from finite numbers.
std::string Rewriter::loaded(const std::string& text, const Type& type) {
    if (!findsMistakes() || !type.isFloating())
        return text;
    define(fmt::format(
        "static inline {0} umat_loaded_{0}(umat_item* me, {0} a) {{ if ({1}) me->hasMetNan = true; return a; }}",
        type.name(), anyOf(type, exceedsLargest(type, true))));
    return fmt::format("umat_loaded_{}(umat_self, {})", type.name(), text);
}

} // namespace umatscope
