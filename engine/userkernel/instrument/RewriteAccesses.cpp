#include "engine/base/Text.h"
#include "engine/userkernel/instrument/Rewriter.h"
#include "engine/userkernel/syntax/BuiltIns.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Syntactic = syntax::Node::Kind;

bool takesLanes(const syntax::Node& node) {
    return node.kind == Syntactic::Lanes || (node.kind == Syntactic::Subscript && node.parts.front().type.isVector());
}

bool takesElement(const syntax::Node& node) {
    return node.kind == Syntactic::Subscript && node.parts.front().type.kind == syntax::Type::Kind::Array;
}

bool startsUnset(const syntax::Symbol& variable) {
    return variable.kind == syntax::Symbol::Kind::Variable && !variable.isStatic && !variable.hasInitialiser();
}

} // namespace

Rewriter::Path Rewriter::pathOf(const Node& lvalue) const {
    Path path{&lvalue.bare()};
    while (takesLanes(*path.addressed) && word(path.addressed->mark) != "->")
        path.addressed = &path.addressed->parts.front().bare();
    bool hasIndex = false;
    for (path.root = path.addressed;
         takesElement(*path.root) || (path.root->kind == Syntactic::Member && word(path.root->mark) == ".");
         path.root = &path.root->parts.front().bare())
        hasIndex |= takesElement(*path.root);
    const Node& root = *path.root;
    if (root.kind == Syntactic::Name)
        path.isMemory = root.symbol != nullptr && (hasIndex || isMemory(*root.symbol));
    else
        path.isMemory = root.kind == Syntactic::Subscript || root.kind == Syntactic::Member ||
                        root.kind == Syntactic::Lanes || (root.kind == Syntactic::Prefix && word(root.mark) == "*");
    return path;
}

bool Rewriter::isMemory(const Symbol& variable) {
    return variable.type.kind == Type::Kind::Array ||
           (variable.type.space == syntax::Space::Local && !variable.type.isAddress()) ||
           (startsUnset(variable) &&
            (variable.type.kind == Type::Kind::Struct || (variable.isAddressed && variable.type.isNumber())));
}

bool Rewriter::hasSetFlag(const Symbol& variable) {
    return startsUnset(variable) && variable.type.isNumber() && !isMemory(variable);
}

std::optional<unsigned> Rewriter::laneBits(const Node& lvalue) const {
    const Node& last = lvalue.bare();
    if (last.kind == Syntactic::Name)
        return (1U << last.type.number.lanes) - 1;
    if (last.kind != Syntactic::Lanes || last.parts.front().bare().kind != Syntactic::Name)
        return std::nullopt;
    unsigned bits = 0;
    for (const std::size_t lane : syntax::lanesNamed(word(last.mark + 1), last.parts.front().type.number.lanes))
        bits |= 1U << lane;
    return bits;
}

std::string Rewriter::originName(const Symbol& variable) {
    return fmt::format("umat_o{}", variable.place);
}

// NOLINTBEGIN(misc-no-recursion)
std::string Rewriter::load(const Node& node) {
    const Path path = pathOf(node);
    if (watchesMemory() && path.isMemory)
        return loaded(through(node, path, access(node, path, {.reads = true})), node.type);
    const Symbol* variable = path.root->kind == Syntactic::Name ? path.root->symbol : nullptr;
    std::string text = place(node);
    if (variable == nullptr || !findsMistakes())
        return text;
    if (!hasSetFlag(*variable))
        return path.root != path.addressed || variable->isStatic ? loaded(text, node.type) : text;
    const std::optional<unsigned> lanes = laneBits(node);
    return fmt::format("({} ? (void)0 : umat_report(umat_self, {}, UMAT_UNSET, 0, {}), {})",
                       lanes ? fmt::format("(umat_s{0} & {1}) == {1}", variable->place, *lanes)
                             : fmt::format("umat_s{}", variable->place),
                       addSite({Site::Kind::Variable, lineOf(node)}), objectOf(*variable), text);
}

std::string Rewriter::place(const Node& node, std::optional<std::size_t> site) {
    if (node.kind == Syntactic::Name)
        return m_syntax.text(node);
    const bool isInside = (node.kind == Syntactic::Brackets && node.parts.front().kind != Syntactic::Block) ||
                          takesElement(node) ||
                          ((takesLanes(node) || node.kind == Syntactic::Member) && word(node.mark) != "->");
    if (!isInside) {
        const bool followsPointer = pathOf(node).isMemory;
        return followsPointer ? copy(node, [this](const Node& part) { return value(part); }) : value(node);
    }
    return copy(node, [&](const Node& part) {
        return &part == &node.parts.front() ? place(part, site) : index(node, part, site);
    });
}

std::string Rewriter::index(const Node& whole, const Node& part, std::optional<std::size_t> site) {
    const Node& indexed = whole.parts.front();
    std::string extent = indexed.bare().kind != Syntactic::Name ? indexed.type.text : "";
    if (indexed.type.isVector() && !part.isConstant && findsMistakes()) {
        extent = std::to_string(indexed.type.number.lanes);
        site = accessSite(lineOf(whole), syntax::Space::Private, {.reads = true});
    }
    // A struct often ends in an array of one element that stands for any number.
    if (!site || !findsMistakes() || extent.empty() || extent == "1 ")
        return value(part);
    return fmt::format("umat_index(umat_self, {}, ({}), ({}))", *site, value(part), extent);
}

std::string Rewriter::around(const Node& lvalue, const Node& addressed, const std::string& text) {
    if (&lvalue == &addressed)
        return text;
    return copy(lvalue, [&](const Node& part) {
        return &part == &lvalue.parts.front() ? around(part, addressed, text) : index(lvalue, part, {});
    });
}

std::string Rewriter::access(const Node& lvalue, const Path& path, Use use) {
    const Node& addressed = *path.addressed;
    // Lanes have no address, so the arrow before them gives that of their vector.
    const bool isArrow = addressed.kind == Syntactic::Lanes;
    const Node& root = *path.root;
    const Type whole = root.kind == Syntactic::Name ? root.type : root.parts.front().type.target();
    const std::size_t site = accessSite(lineOf(addressed), whole.space, use);
    std::string address = isArrow ? value(addressed.parts.front()) : '&' + place(addressed, site);
    if (whole.space == syntax::Space::Generic ||
        (root.kind != Syntactic::Name && !root.parts.front().type.isAddress())) {
        lose(root.parts.front(), "the type of a pointer is not known, so its access is not watched");
        m_lastAccess = site;
        return "(umat_self->cells = 0, (size_t)(" + address + "))";
    }
    const Type type = isArrow ? whole : addressed.type;
    const std::string size =
        type.isNumber() && !type.isBool ? std::to_string(type.number.bytes()) : "sizeof(" + plain(addressed) + ')';
    // A member of a packed struct has no alignment.
    const bool isAligned =
        type.isNumber() && (whole.kind != Type::Kind::Struct && whole.target().kind != Type::Kind::Struct);
    std::string extent = fmt::format("0, {}, {}", size, isAligned ? size : "1");
    if (const Node& last = lvalue.bare();
        last.kind == Syntactic::Lanes && (isArrow || &last.parts.front().bare() == &addressed)) {
        const auto [lowest, highest] = std::ranges::minmax(syntax::lanesNamed(word(last.mark + 1), type.number.lanes));
        extent = fmt::format("{}, {}, {}", lowest * type.laneBytes(), (highest - lowest + 1) * type.laneBytes(),
                             isAligned ? size : "1");
    }
    std::string text = watched(site, use, address, originOfPlace(addressed), extent);
    m_lastAccess = site;
    return text;
}

std::string Rewriter::through(const Node& lvalue, const Path& path, const std::string& address) {
    if (const Node& pointer = path.addressed->parts.empty() ? lvalue : path.addressed->parts.front();
        path.addressed->kind == Syntactic::Lanes)
        return around(lvalue, pointer, fmt::format("((__typeof__(({}) + 0)){})", plain(pointer), address));
    return around(lvalue, *path.addressed, fmt::format("(*(__typeof__(&{})){})", plain(*path.addressed), address));
}

std::string Rewriter::origin(const Node& node) {
    const Node& inside = node.bare();
    if (inside.isConstant)
        return "umat_anywhere(0)";
    if (inside.type.kind == Type::Kind::Array)
        return originOfPlace(inside);
    const std::string_view mark = word(inside.mark);
    switch (inside.kind) {
    case Syntactic::Name:
        if (const Symbol& variable = *inside.symbol;
            variable.type.kind == Type::Kind::Sampler && variable.hasInitialiser())
            return originOfSampler(variable.initialiser.first, variable.initialiser.second);
        if (inside.type.isHandle() && !inside.symbol->isAddressed && !inside.symbol->isStatic)
            return originName(*inside.symbol);
        break;
    case Syntactic::Cast:
    case Syntactic::Assignment:
    case Syntactic::Postfix:
    case Syntactic::Prefix:
        if (inside.kind == Syntactic::Prefix && mark == "&")
            return originOfPlace(inside.parts.front());
        if (inside.parts.front().type.isAddress() && (inside.kind != Syntactic::Prefix || mark != "*"))
            return origin(inside.parts.front());
        break;
    case Syntactic::Binary:
        return origin(mark == "," || !inside.parts.front().type.isAddress() ? inside.parts.back()
                                                                            : inside.parts.front());
    case Syntactic::Conditional:
        if (const auto chosen = m_chosenOrigins.find(&inside); chosen != m_chosenOrigins.end())
            return chosen->second;
        break;
    default:
        break;
    }
    return inside.type.target().space == syntax::Space::Global
               ? "umat_anywhere(UMAT_LOST)"
               : lose(inside, "a pointer comes out of memory, a number or a function, so the accesses through it are "
                              "not watched");
}

std::string Rewriter::originOfPlace(const Node& lvalue) {
    const Path path = pathOf(lvalue);
    if (path.root->kind == Syntactic::Name && path.root->symbol != nullptr)
        return originOfVariable(*path.root->symbol);
    return path.isMemory ? origin(path.root->parts.front()) : "umat_anywhere(0)";
}

std::string Rewriter::comingFrom(const Node& pointer, const std::string& kept) {
    if (pointer.isConstant || !watchesMemory())
        return value(pointer);
    const std::string address = value(pointer);
    return fmt::format("(__typeof__(({}) + 0))umat_coming_from((size_t)({}), {}, &{})", plain(pointer), address,
                       origin(pointer), kept);
}
// NOLINTEND(misc-no-recursion)

std::size_t Rewriter::accessSite(int line, syntax::Space space, Use use) {
    addWork({}, space == syntax::Space::Private ? 1 : 4);
    if (use.writes)
        m_writtenSpaces.insert(space);
    return addSite({.kind = Site::Kind::Access,
                    .line = line,
                    .space = space,
                    .reads = use.reads,
                    .writes = use.writes,
                    .isAtomic = use.isAtomic});
}

/// `extent` has the last three arguments of umat_at.
std::string Rewriter::watched(std::size_t site, Use use, const std::string& address, const std::string& origin,
                              const std::string& extent) {
    if (m_order.aim == Aim::Cost && m_out.sites[site].space == syntax::Space::Private)
        return "(size_t)(" + address + ')';
    return fmt::format("umat_at(umat_self, {}, 0{}{}{}{}, {}, (size_t)({}), {}, {})", site,
                       use.reads ? " | UMAT_READS" : "", use.writes ? " | UMAT_WRITES" : "",
                       use.isAtomic ? " | UMAT_ATOMIC" : "",
                       use.writes && !use.givesValue ? " | UMAT_WITHOUT_VALUE" : "",
                       static_cast<int>(m_out.sites[site].space), address, origin, extent);
}

std::string Rewriter::stored(std::size_t site, const std::string& name, const Type& type) {
    if (m_out.sites[site].space == syntax::Space::Private)
        return {};
    return fmt::format("{}(umat_self, {}, {}), ", instantiate("UMAT_STORED", type.isBool ? Type::of("uchar") : type),
                       site, name);
}

/// Only at its declaration does a variable get its cells, or the flags that tell which of its bytes are set.
std::string Rewriter::originOfVariable(const Symbol& variable, bool isDeclaration) {
    if (m_withOrigin.contains(&variable))
        return fmt::format("umat_w{}", variable.place);
    const std::string extent = fmt::format("(size_t)&{0}, sizeof({0}), {1}", word(variable.place), objectOf(variable));
    if (isDeclaration && variable.type.space == syntax::Space::Local)
        return "umat_local(umat_self, " + extent + ')';
    return fmt::format("umat_object({}, 0, {})", extent, isDeclaration ? fmt::format("umat_s{}", variable.place) : "0");
}

std::string Rewriter::originOfSampler(std::size_t first, std::size_t end) {
    const std::string text = m_syntax.text(first, end);
    const auto has = [&](std::string_view flag) { return text.find(flag) != std::string::npos; };
    if (!has("CLK_")) {
        cannotFollow(m_syntax.lineOf(first), "a sampler is given as a number, so its use is not watched");
        return "umat_anywhere(0)";
    }
    return fmt::format("umat_anywhere(0{}{}{})", has("CLK_FILTER_LINEAR") ? " | UMAT_LINEAR" : "",
                       has("CLK_NORMALIZED_COORDS_TRUE") ? " | UMAT_NORMALISED" : "",
                       has("CLK_ADDRESS_NONE") || !has("CLK_ADDRESS_") ? " | UMAT_NO_BORDER" : "");
}

/// What is written through such a pointer would seem to be unset.
std::string Rewriter::lose(const Node& pointer, const std::string& what) {
    const syntax::Space space = pointer.type.target().space;
    m_trackedSpaces &=
        pointer.type.isAddress() && space != syntax::Space::Generic ? ~(1U << static_cast<unsigned>(space)) : 0U;
    cannotFollow(lineOf(pointer), what);
    return "umat_anywhere(0)";
}

std::size_t Rewriter::objectOf(const Symbol& variable) {
    const auto [known, isNew] = m_objects.try_emplace(&variable, m_out.objects.size());
    if (isNew)
        m_out.objects.push_back({std::string(word(variable.place)),
                                 variable.type.target().isNumber() ? variable.type.target().number.bytes() : 0,
                                 variable.type.kind == Type::Kind::Image});
    return known->second;
}

} // namespace umatscope
