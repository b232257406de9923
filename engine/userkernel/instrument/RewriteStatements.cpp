#include "engine/base/ScopeExit.h"
#include "engine/base/Text.h"
#include "engine/userkernel/instrument/InstrumentLog.h"
#include "engine/userkernel/instrument/Rewriter.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// The jump with which a branch ends, or null.
const syntax::Node* finalJump(const syntax::Node& branch) {
    const syntax::Node* last = &branch;
    while (last->kind == syntax::Node::Kind::Block && !last->parts.empty())
        last = &last->parts.back();
    return last->kind == syntax::Node::Kind::Jump ? last : nullptr;
}

} // namespace

// NOLINTBEGIN(misc-no-recursion)
std::string Rewriter::statement(const Node& node, const Flow& flow) {
    const auto inner = [&](const Node& part) { return statement(part, flow); };
    std::string text;
    switch (node.kind) {
    case Node::Kind::Block:
        return "{\n" + block(node, flow) + "}\n";
    case Node::Kind::Label:
        if (m_order.aim == Aim::Cost && counts() && flow.breaksSwitch && node.parts.front().kind != Node::Kind::Label)
            text = fmt::format("umat_case(umat_self, {}, {})", flow.switchSite, node.first);
        return m_syntax.text(node.first, node.parts.front().first) + text + ";\n" + inner(node.parts.front());
    case Node::Kind::Jump:
        return jump(node, flow);
    case Node::Kind::Plain:
        cannotFollow(lineOf(node), "what its assembler code does is not watched");
        m_trackedSpaces = 0;
        return m_syntax.text(node);
    case Node::Kind::Simple:
    case Node::Kind::Declaration:
        text = node.parts.empty() ? "" : passed(node);
        text += node.kind == Node::Kind::Declaration ? declaration(node, true)
                                                     : copy(node, [this](const Node& part) { return effect(part); });
        return text + offer(node.end - 1, node.first, node.end - 1) + '\n';
    case Node::Kind::If:
        text = ifStatement(node, flow);
        break;
    case Node::Kind::Switch:
        text = switchStatement(node, flow);
        break;
    default:
        text = loop(node, flow);
    }
    return text + (lineOf(node) == m_syntax.lineOf(node.end - 1) ? offer(node.first, node.first, node.first) : "");
}

std::string Rewriter::block(const Node& node, const Flow& flow) {
    std::string text;
    for (const Node& part : node.parts)
        text += statement(part, flow);
    return text + (finalJump(node) == nullptr ? offer(node.end - 1, node.end - 1, node.end - 1) : "");
}

std::string Rewriter::body(const Node& node, const Flow& flow, const std::string& start, const std::string& end) {
    return "{\n" + start + (node.kind == Node::Kind::Block ? block(node, flow) : statement(node, flow)) + end + "}\n";
}

std::string Rewriter::switchStatement(const Node& node, const Flow& flow) {
    std::string text = offer(node.first, node.first, node.mark);
    const std::size_t site = m_out.sites.size();
    text += passed(node, Site::Kind::Switch);
    if (const int line = barrierWithin(node.first, node.end); line > 0 && findsMistakes())
        cannotFollow(line, "whether all work-items reach this barrier is not watched inside a switch");
    text += "switch (" + value(node.parts.front()) + ")";
    text += body(node.parts.back(), {false, flow.loop, flow.outermostLoop, true, site}, "");
    m_out.sites[site].bodyEnd = m_out.sites.size();
    return text;
}

std::string Rewriter::ifStatement(const Node& node, const Flow& flow) {
    int barrierLine = barrierWithin(node.mark, node.end);
    for (const Node& branch : std::span(node.parts).subspan(1)) {
        if (const Node* last = finalJump(branch); last != nullptr && barrierLine == 0)
            barrierLine = barrierMissedBy(*last, flow);
    }
    Flow inside = flow;
    inside.isVoted = flow.isVoted && (barrierLine > 0 || node.parts.front().isConstant);
    std::string text = offer(node.first, node.first, node.mark);
    const std::size_t site = addSite({Site::Kind::Branch, lineOf(node)});
    m_working = site;
    const std::string test = condition(node.parts.front(), flow.isVoted ? barrierLine : 0);
    text += counts() ? fmt::format("if (umat_branch(umat_self, {}, ({}) != 0))", site, test) : "if (" + test + ')';
    const auto startOf = [&](const Node& branch) {
        const std::size_t start = branch.kind == Node::Kind::Block ? branch.first : branch.first - 1;
        return m_syntax.lineOf(start) > m_syntax.lineOf(node.mark) ? offer(start, branch.first - 1, start) : "";
    };
    std::string taken = body(node.parts[1], inside, startOf(node.parts[1]));
    m_out.sites[site].bodyEnd = m_out.sites[site].elseEnd = m_out.sites.size();
    if (node.parts.size() < 3)
        return text + taken;
    // A line such as "else if (a) b = 1;" has also run where the condition did not hold.
    const bool isOneLine =
        lineOf(node) == m_syntax.lineOf(node.parts[1].end - 1) && finalJump(node.parts[1]) == nullptr;
    const std::string either = isOneLine ? offer(node.first, node.first, node.first) : "";
    text += fmt::format("{{ {} {} }} else ", taken, either);
    text += body(node.parts[2], inside, either + startOf(node.parts[2]));
    m_out.sites[site].elseEnd = m_out.sites.size();
    return text;
}

std::string Rewriter::loop(const Node& node, const Flow& flow) {
    const Node& inner = node.kind == Node::Kind::Do ? node.parts.front() : node.parts.back();
    const Node& test = node.parts[node.kind == Node::Kind::While ? 0 : 1];
    const int barrierLine = flow.isVoted ? barrierWithin(inner.first, inner.end) : 0;
    const std::size_t loopHead = m_out.sites.size();
    std::string text = passed(node);
    std::string head;
    if (node.kind == Node::Kind::For) {
        const Node& start = node.parts.front();
        head = start.kind == Node::Kind::Declaration ? declaration(start, false)
                                                     : copy(start, [this](const Node& part) { return value(part); });
    }
    const std::size_t round = m_out.sites.size();
    std::string start = passed(node, Site::Kind::Round);
    head += condition(test, barrierLine);
    if (node.kind == Node::Kind::For) {
        head += ';' + value(node.parts[2]);
        start += m_order.aim == Aim::Item ? notedCounters(node.parts[2]) : "";
    }
    const std::size_t brace = inner.kind == Node::Kind::Block ? inner.first : inner.first - 1;
    start += offer(brace, node.first, brace);
    const Flow inside{barrierLine > 0, &node, flow.outermostLoop != nullptr ? flow.outermostLoop : &node};
    const std::string rounds = body(inner, inside, start);
    m_out.sites[round].bodyEnd = m_out.sites.size();
    m_out.sites[round].loopHead = loopHead;
    return text + (node.kind == Node::Kind::Do ? fmt::format("do {} while ({});\n", rounds, head)
                                               : fmt::format("{} ({}) {}", word(node.first), head, rounds));
}

/// The variables that the step of a loop changes are noted at the start of each round.
std::string Rewriter::notedCounters(const Node& step) {
    if (step.kind == Node::Kind::Binary && word(step.mark) == ",") {
        const std::string first = notedCounters(step.parts.front());
        return first + notedCounters(step.parts.back());
    }
    const Node& counter = step.parts.empty() ? step : step.parts.front();
    if (step.kind == Node::Kind::Call || counter.kind != Node::Kind::Name || !counter.type.isNumber())
        return {};
    return noted(m_syntax.text(counter), counter.type, lineOf(counter), labelOf(counter)) + ';';
}

std::string Rewriter::initialiser(const Node& node, const Type& type) {
    if (node.isConstant)
        return m_syntax.text(node);
    if (word(node.first) != "{")
        return converted(node, type);
    return copy(node, [&](const Node& part) { return initialiser(part, type.target()); });
}

std::string Rewriter::effect(const Node& node) {
    if (node.kind == Node::Kind::Brackets && node.parts.front().kind != Node::Kind::Block)
        return '(' + effect(node.parts.front()) + ')';
    if (node.kind == Node::Kind::Binary && word(node.mark) == ",")
        return copy(node, [this](const Node& part) { return effect(part); });
    const bool steps =
        (node.kind == Node::Kind::Prefix || node.kind == Node::Kind::Postfix) && isAmong(word(node.mark), {"++", "--"});
    if (m_order.aim != Aim::Item || (node.kind != Node::Kind::Assignment && !steps))
        return value(node);
    std::string text = value(node);
    if (node.kind == Node::Kind::Postfix && node.type.isNumber())
        text = fmt::format("({}) {} ({})1", text, word(node.mark).front(), node.type.name());
    return noted(text, node.type, lineOf(node), labelOf(node.parts.front()));
}
// NOLINTEND(misc-no-recursion)

std::string Rewriter::jump(const Node& node, const Flow& flow) {
    std::string text = offer(node.first, node.first, node.end - 1);
    text += passed(node);
    if (const int line = barrierMissedBy(node, flow);
        line > 0 && findsMistakes() && (!flow.isVoted || word(node.first) == "goto"))
        cannotFollow(
            lineOf(node),
            fmt::format("whether this jump keeps some work-items from the barrier on line {} is not watched", line));
    return text +
           copy(node,
                [&](const Node& result) {
                    return noted(converted(result, m_function->result), m_function->result, lineOf(node), "result");
                }) +
           '\n';
}

/// With `mayAppend`, further statements can follow it, and its values are noted.
std::string Rewriter::declaration(const Node& node, bool mayAppend) {
    std::string after;
    const std::string text = copy(node, [&](const Node& declarator) {
        const Symbol& variable = *declarator.symbol;
        const std::string name(word(variable.place));
        if (variable.kind != Symbol::Kind::Variable || variable.isStatic)
            return m_syntax.text(declarator);
        const bool hasOrigin = watchesMemory() && variable.type.isHandle() && variable.type.kind != Type::Kind::Array;
        if (hasOrigin)
            m_variables += fmt::format("umat_origin {} = umat_anywhere(0);\n", originName(variable));
        if (variable.hasInitialiser())
            return copy(declarator, [&](const Node& part) {
                const std::string first = hasOrigin && variable.type.isAddress()
                                              ? comingFrom(part, originName(variable))
                                              : initialiser(part, variable.type);
                const bool isShown = mayAppend && (word(part.first) != "{" || variable.type.kind == Type::Kind::Struct);
                return isShown ? noted(first, variable.type, lineOf(declarator), name) : first;
            });
        if (findsMistakes() && hasSetFlag(variable)) {
            m_variables += fmt::format("uint umat_s{} = ~0u;\n", variable.place);
            return fmt::format("{}= (umat_s{} = 0, ({})(uchar)umat_self->log->filling)", m_syntax.text(declarator),
                               variable.place, variable.type.name());
        }
        // A later initialiser of the same declaration could not use an origin that is set after it.
        const bool isLastUse = m_syntax.text(declarator.end, node.end).find(' ' + name + ' ') == std::string::npos;
        if (findsMistakes() && mayAppend && isLastUse && isMemory(variable))
            after += startWatching(variable);
        return m_syntax.text(declarator);
    });
    return text + after;
}

std::string Rewriter::startWatching(const Symbol& variable) {
    m_variables += fmt::format("umat_origin umat_w{} = umat_anywhere(0);\n", variable.place);
    std::string text;
    if (variable.type.space == syntax::Space::Private)
        text = fmt::format("uchar umat_s{0}[sizeof({1})]; umat_clear(umat_s{0}, sizeof({1}));", variable.place,
                           word(variable.place));
    text += fmt::format("umat_w{} = {};\n", variable.place, originOfVariable(variable, true));
    m_withOrigin.insert(&variable);
    return text;
}

std::string Rewriter::passed(const Node& node, Site::Kind kind) {
    m_working = addSite({kind, lineOf(node)});
    return counts() ? fmt::format("umat_pass(umat_self, {}); ", *m_working) : "";
}

std::string Rewriter::noted(const std::string& text, const Type& type, int line, const std::string& label) {
    if (m_order.aim != Aim::Item || m_isPlain || type.isHandle() || type.kind == Type::Kind::Void)
        return text;
    if (!type.isNumber()) {
        cannotFollow(line, label + " cannot be shown, since it is no number and no vector");
        return text;
    }
    const std::size_t site =
        addSite({.kind = Site::Kind::Note, .line = line, .label = label, .type = type, .valuesAt = m_out.valueWords});
    m_out.valueWords += (keptValues + 1) * type.number.lanes;
    return fmt::format("{}(umat_self, {}, {}, {}({}))", instantiate("UMAT_NOTED", type), site,
                       m_out.sites[site].valuesAt, type.isBool ? "(bool)" : "", text);
}

std::string Rewriter::labelOf(const Node& target) const {
    constexpr std::size_t mostLexemes = 6;
    std::string text = replaced(m_syntax.text(target.bare()), " ", "");
    if (target.bare().end - target.bare().first <= mostLexemes)
        return text;
    return isName(text) && text.find('[') != std::string::npos ? text.substr(0, text.find('[')) + "[…]" : "stored";
}

/// Gives the statement that takes the order's expression, if this is its place. `first` and `last` span the lines that
/// the place stands for.
std::string Rewriter::offer(std::size_t place, std::size_t first, std::size_t last) {
    if (m_order.aim != Aim::Expression || m_order.line < m_syntax.lineOf(first) || m_order.line > m_syntax.lineOf(last))
        return {};
    m_places.push_back(place);
    if (m_order.expression == nullptr || m_places.size() != m_order.place + 1)
        return {};
    m_out.lanes = m_order.expression->type.number.lanes;
    return fmt::format("{}(umat_self, ({}));", instantiate("UMAT_DRAWN", m_order.expression->type),
                       value(*m_order.expression));
}

std::string Rewriter::condition(const Node& node, int barrierLine) {
    std::string text = value(node);
    if (barrierLine == 0 || node.isConstant || !findsMistakes())
        return text;
    m_out.hasVotes = true;
    return fmt::format("umat_vote(umat_self, {}, ({}) != 0)",
                       addSite({Site::Kind::Barrier, barrierLine, std::to_string(lineOf(node))}), text);
}

int Rewriter::barrierWithin(std::size_t first, std::size_t end) const {
    const auto next = m_barriers.lower_bound(first);
    return next != m_barriers.end() && *next < end ? m_syntax.lineOf(*next) : 0;
}

int Rewriter::barrierMissedBy(const Node& jump, const Flow& flow) const {
    const std::string_view kind = word(jump.first);
    if (kind == "return" || kind == "goto")
        return barrierWithin(flow.outermostLoop != nullptr ? flow.outermostLoop->first : jump.end, m_function->end);
    if (flow.loop == nullptr || (kind == "break" && flow.breaksSwitch))
        return 0;
    return barrierWithin(kind == "break" ? flow.loop->first : jump.end, flow.loop->end);
}

} // namespace umatscope
