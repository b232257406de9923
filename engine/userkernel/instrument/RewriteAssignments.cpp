#include "engine/userkernel/instrument/Rewriter.h"

#include <fmt/format.h>

namespace umatscope {

// NOLINTBEGIN(misc-no-recursion)
std::string Rewriter::assignment(const Node& node) {
    const Node& target = node.parts.front();
    const Path path = pathOf(target);
    const bool isPlain = word(node.mark) == "=";
    const Symbol* variable = path.root->kind == Node::Kind::Name ? path.root->symbol : nullptr;
    if (findsMistakes() && target.type.isNumber() && (path.isMemory || variable != nullptr))
        return path.isMemory ? assignmentToMemory(node, path) : assignmentToVariable(node, *path.root);
    addWork(target.type, isPlain ? 0 : 1);
    const bool setsOrigin = isPlain && target.type.kind == Type::Kind::Pointer && variable != nullptr &&
                            path.root == &target.bare() && !variable->isStatic;
    return copy(node, [&](const Node& part) {
        if (&part != &target)
            return setsOrigin ? comingFrom(part, originName(*variable)) : value(part);
        return watchesMemory() && path.isMemory ? through(target, path, access(target, path, {!isPlain, true}))
                                                : place(part);
    });
}

std::string Rewriter::assignmentToVariable(const Node& node, const Node& name) {
    const Node& target = node.parts.front();
    const bool isPlain = word(node.mark) == "=";
    const bool steps = node.parts.size() == 1;
    const std::string lvalue = place(target);
    const std::string read = isPlain ? "0" : load(lvalue.find('[') == std::string::npos ? target : name);
    std::string text;
    // A counter of 32 bits takes too many steps to overflow, and a test would keep its loop from being unrolled. The
    // index of a lane must not be evaluated twice.
    if ((steps && target.type.laneBytes() >= 4) || (!isPlain && lvalue.find('[') != std::string::npos)) {
        text = copy(node, [&](const Node& part) { return &part == &target ? lvalue : value(part); });
    } else if (node.kind == Node::Kind::Postfix) {
        const std::string old = temporary(target.type.name());
        text = fmt::format("{0} = {1}, {1} = {2}, {0}", old, lvalue, newValue(node, old, "1"));
    } else {
        const std::string operand = isPlain ? converted(node.parts.back(), target.type)
                                    : steps ? "1"
                                            : unchecked(node.parts.back());
        text = fmt::format("{} = {}", lvalue, newValue(node, lvalue, operand));
    }
    if (name.symbol == nullptr || !hasSetFlag(*name.symbol))
        return '(' + text + ')';
    return fmt::format("((void){0}, {1} = ({2}), umat_s{3} |= {4}, {1})", read, temporary(target.type.name()), text,
                       name.symbol->place, laneBits(target).value_or(0xffff));
}

/// The operand comes first, since its own writes change which cells the work-item has at hand.
std::string Rewriter::assignmentToMemory(const Node& node, const Path& path) {
    const Node& target = node.parts.front();
    const bool isPlain = word(node.mark) == "=";
    const std::string fresh = temporary(target.type.name());
    const std::string address = temporary("size_t");
    std::string text;
    std::string operand = "1";
    if (const Node& last = node.parts.back(); isPlain) {
        text = fmt::format("{} = {}, ", fresh, converted(last, target.type));
    } else if (&last != &target && last.type.isNumber()) {
        operand = temporary(last.type.name());
        text = fmt::format("{} = {}, ", operand, value(last));
    } else if (&last != &target) {
        operand = value(last);
    }
    // The bytes of some lanes do not lie in memory as they do in their value.
    const bool givesValue =
        path.addressed == &target.bare() || (!target.type.isVector() && target.bare().kind == Node::Kind::Lanes);
    text += fmt::format("{} = {}, ", address, access(target, path, {!isPlain, true, false, givesValue}));
    const std::size_t site = m_lastAccess;
    const std::string lvalue = through(target, path, address);
    const std::string old = isPlain ? "" : temporary(target.type.name());
    if (!isPlain)
        text +=
            fmt::format("{} = {}, {} = {}, ", old, loaded(lvalue, target.type), fresh, newValue(node, old, operand));
    return fmt::format("({}{}{} = {}, {})", text, givesValue ? stored(site, fresh, target.type) : "", lvalue, fresh,
                       node.kind == Node::Kind::Postfix ? old : fresh);
}
// NOLINTEND(misc-no-recursion)

/// What an assignment, an increment or a decrement stores.
std::string Rewriter::newValue(const Node& node, const std::string& old, const std::string& operand) {
    const bool steps = node.parts.size() == 1;
    const std::string_view mark = word(node.mark).substr(0, word(node.mark).size() - 1);
    if (mark.empty())
        return operand;
    const Type& target = node.parts.front().type;
    const Node worked{.first = node.first,
                      .mark = node.mark,
                      .type = mark == "<<" || mark == ">>" ? target.promoted()
                              : steps                      ? target.promoted()
                                                           : syntax::commonType(target, node.parts.back().type)};
    const std::string right = steps && target.isVector() ? fmt::format("({})1", target.name()) : '(' + operand + ')';
    const std::string text = real(operation(worked, mark, old, right), worked.type, lineOf(node));
    return isAmong(mark, {"<<", "^", "|", "&"}) ? text : narrowed(text, worked.type, target, lineOf(node));
}

} // namespace umatscope
