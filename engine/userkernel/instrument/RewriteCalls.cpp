#include "engine/base/ScopeExit.h"
#include "engine/base/Text.h"
#include "engine/userkernel/instrument/Rewriter.h"
#include "engine/userkernel/syntax/BuiltIns.h"

#include <fmt/format.h>

namespace umatscope {

// NOLINTBEGIN(misc-no-recursion)
std::string Rewriter::call(const Node& node) {
    const std::string_view name = word(node.mark);
    if (node.symbol != nullptr)
        return callOfSource(node);
    const auto values = [&] { return copy(node, [this](const Node& part) { return value(part); }); };
    if (name == "_Static_assert")
        return m_syntax.text(node);
    if (!watchesMemory())
        return values();
    if ((name.starts_with("vload") && node.parts.size() == 2) || (name.starts_with("vstore") && node.parts.size() == 3))
        return vectorAccess(node);
    if ((name.starts_with("read_image") || name.starts_with("write_image")) && node.parts.size() >= 2)
        return imageAccess(node);
    if (isAmong(name, {"barrier", "work_group_barrier", "wait_group_events"}) && !node.parts.empty())
        return fmt::format("(umat_fence(umat_self, {}), {})",
                           name.ends_with("barrier") ? plain(node.parts.front()) : "~0u", values());
    if (name.find("_group_") != std::string_view::npos && !name.starts_with("get_") && !name.starts_with("async_")) {
        m_out.hidesOrder = true;
        cannotFollow(lineOf(node), fmt::format("races are not looked for, since {} may order work-items", name));
    }
    return callOfMath(node);
}

/// For any other function of OpenCL.
std::string Rewriter::callOfMath(const Node& node) {
    const std::string_view name = word(node.mark);
    m_out.expectsNan |= isAmong(name, {"isnan", "isfinite", "isunordered", "isordered", "isnormal"});
    const bool isCostly = syntax::isCostlyMath(name);
    addWork(node.type, isCostly                                              ? (name.ends_with("sqrt") ? 8 : 30)
                       : name.starts_with("get_") || name.starts_with("as_") ? 0
                                                                             : 1);

    const ScopeExit restore([this, before = m_isSpeculative] { m_isSpeculative = before; });
    m_isSpeculative |= name == "select";
    if (isAmong(name, {"mad24", "mul24"}) && node.type.isWhole() && findsMistakes()) {
        const std::string left = value(node.parts.at(0));
        const std::string product = operation(node, "*", '(' + left + ')', '(' + value(node.parts.at(1)) + ')');
        return '(' +
               (node.parts.size() > 2 ? operation(node, "+", product, '(' + value(node.parts[2]) + ')') : product) +
               ')';
    }
    std::string text = copy(node, [&](const Node& part) {
        return part.type.isAddress() && !isAmong(name, {"printf", "prefetch"}) ? pointerArgument(node, part)
                                                                               : value(part);
    });
    if (m_order.aim == Aim::Cost && isCostly && node.type.isNumber() &&
        !std::ranges::all_of(node.parts, &Node::isConstant))
        return fmt::format("{}(umat_self, {}, {})", instantiate("UMAT_HASHED", node.type),
                           addSite({Site::Kind::Math, lineOf(node), std::string(name), node.type}), text);
    if (name == "nan" || name.starts_with("as_") || name.starts_with("atom") ||
        name.find("_group_") != std::string_view::npos)
        return loaded(text, node.type);
    const bool mayMakeNan =
        isCostly || name.starts_with("native_") || name.starts_with("half_") ||
        isAmong(name, {"fma", "mad", "mix", "dot", "cross", "smoothstep", "normalize", "fast_normalize"});
    return mayMakeNan ? real(text, node.type, lineOf(node)) : text;
}

std::string Rewriter::callOfSource(const Node& node) {
    std::vector<const syntax::Function*> candidates = m_syntax.functionsNamed(word(node.mark));
    std::erase_if(candidates, [&](const syntax::Function* each) {
        return each->body.kind != Node::Kind::Block || each->parameters.size() != node.parts.size();
    });
    if (const auto known = m_workOfFunctions.find(word(node.mark));
        known != m_workOfFunctions.end() && m_working && !m_isPlain)
        m_out.sites[*m_working].calledWork += known->second;
    std::string text = fmt::format("{}(umat_self", word(node.mark));
    std::string origins;
    for (std::size_t index = 0; index < node.parts.size(); ++index) {
        const Node& argument = node.parts[index];
        const Type& taken = candidates.size() == 1 ? candidates.front()->parameters[index]->type : argument.type;
        text += ", " + converted(argument, taken);
        if (taken.isHandle() && m_order.aim != Aim::Expression)
            origins += ", " + (m_isPlain ? "umat_anywhere(0)"
                               : taken.kind == Type::Kind::Sampler && argument.isConstant
                                   ? originOfSampler(argument.first, argument.end)
                                   : origin(argument));
    }
    return text + origins + ')';
}

/// For an atomic function, or one such as sincos that gives a second result.
std::string Rewriter::pointerArgument(const Node& call, const Node& pointer) {
    const std::string_view name = word(call.mark);
    const bool isAtomic = name.starts_with("atom");
    const syntax::Space space = pointer.type.target().space;
    if (space == syntax::Space::Generic ||
        (isAtomic ? &pointer != &call.parts.front()
                  : !isAmong(name, {"sincos", "fract", "modf", "frexp", "remquo", "lgamma_r"}))) {
        lose(pointer, fmt::format("what {} does with its pointers is not watched", name));
        return value(pointer);
    }
    const Use use{isAtomic, true, isAtomic};
    const std::size_t site = accessSite(lineOf(call), space, use);
    const std::string address = value(pointer);
    return fmt::format(
        "(__typeof__(({}) + 0)){}", plain(pointer),
        watched(site, use, address, origin(pointer), fmt::format("0, sizeof(*({0})), sizeof(*({0}))", plain(pointer))));
}

std::string Rewriter::vectorAccess(const Node& node) {
    const std::string_view name = word(node.mark);
    const bool writes = node.parts.size() == 3;
    const Node& pointer = node.parts.back();
    const Type element = pointer.type.target();
    if (!pointer.type.isAddress() || element.space == syntax::Space::Generic) {
        lose(pointer, "the type of its pointer is not known, so its access is not watched");
        return copy(node, [this](const Node& part) { return value(part); });
    }
    const std::size_t lanes = syntax::lanesInName(name);
    const Type moved = element.withLanes(lanes);
    const Use use{!writes, writes, false, writes && moved.isNumber() && findsMistakes()};
    const std::size_t site = accessSite(lineOf(node), element.space, use);
    std::string first;
    std::string data = writes ? noted(value(node.parts.front()), node.parts.front().type, lineOf(node), "stored") : "";
    if (use.givesValue) {
        const std::string kept = temporary(moved.name());
        first = fmt::format("{} = {}, ", kept, std::exchange(data, kept));
    }
    const std::string offset = value(node.parts[writes ? 1 : 0]);
    const bool isPadded = lanes == 3 && (name.starts_with("vloada") || name.starts_with("vstorea"));
    const std::string address = fmt::format("({}) + (size_t)({}) * {}", value(pointer), offset, isPadded ? 4 : lanes);
    const std::string laneBytes = element.isNumber() ? std::to_string(element.laneBytes()) : "2";
    std::string checked =
        watched(site, use, address, origin(pointer), fmt::format("0, {0} * {1}, {1}", lanes, laneBytes));
    if (use.givesValue) {
        const std::string kept = temporary("size_t");
        first += fmt::format("{} = {}, ", kept, std::exchange(checked, kept));
        first += stored(site, data, moved);
    }
    const std::string text = fmt::format("({}{}({}0, (__typeof__(({}) + 0)){}))", first, name,
                                         writes ? data + ", " : "", plain(pointer), checked);
    return loaded(text, node.type);
}

std::string Rewriter::imageAccess(const Node& node) {
    const std::string_view name = word(node.mark);
    const bool writes = name.starts_with("write");
    const bool hasSampler = !writes && node.parts.size() > 2;
    const Node& image = node.parts.front();
    const Node& coordinates = node.parts[hasSampler ? 2 : 1];
    if (image.type.text != "image2d_t" || !coordinates.type.isNumber()) {
        cannotFollow(lineOf(node), "only the accesses to an image2d_t are watched");
        return loaded(copy(node, [this](const Node& part) { return value(part); }), node.type);
    }
    addWork({}, 4);
    const std::size_t site = addSite({.kind = Site::Kind::Pixel,
                                      .line = lineOf(node),
                                      .space = syntax::Space::Global,
                                      .reads = !writes,
                                      .writes = writes});
    const std::string place = temporary(coordinates.type.withLanes(2).name());
    std::string text = fmt::format("({} = {}, ", place, value(coordinates));
    std::string hasBorder = "false";
    if (hasSampler) {
        const Node& sampler = node.parts[1];
        const std::string mode = sampler.isConstant ? originOfSampler(sampler.first, sampler.end) : origin(sampler);
        hasBorder = fmt::format("({}.flags & (UMAT_NO_BORDER | UMAT_NORMALISED)) != UMAT_NO_BORDER", mode);
        if (findsMistakes())
            text += fmt::format("umat_use_sampler(umat_self, {}, {}, {}, {}), ", site, mode, name.ends_with('i'),
                                coordinates.type.isWhole());
    }
    const std::string isInside =
        fmt::format("umat_pixel(umat_self, {}, convert_int2{}({}), get_image_dim({}), {}, {})", site,
                    coordinates.type.isWhole() ? "" : "_sat_rtn", place, plain(image), origin(image), hasBorder);
    const std::string access = copy(node, [&](const Node& part) {
        return &part == &coordinates
                   ? fmt::format("({0} = {1} ? {0} : ({2})0)", place, isInside, coordinates.type.withLanes(2).name())
               : writes && &part == &node.parts.back() ? noted(value(part), part.type, lineOf(node), "stored")
                                                       : value(part);
    });
    return loaded(text + access + ')', node.type);
}
// NOLINTEND(misc-no-recursion)

} // namespace umatscope
