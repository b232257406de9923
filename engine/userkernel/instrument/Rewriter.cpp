#include "engine/userkernel/instrument/Rewriter.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/instrument/InstrumentLog.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

namespace umatscope {

using syntax::Function;
using syntax::Space;

Rewriter::Rewriter(const syntax::Syntax& syntax, Order order) : m_syntax(syntax), m_order(std::move(order)) {
    std::vector<const Function*> pending = syntax.functionsNamed(m_order.entry);
    if (pending.empty())
        throw Error(fmt::format("the head of the kernel {} cannot be read", m_order.entry));
    for (const Symbol* parameter : pending.back()->parameters)
        objectOf(*parameter);
    m_called.insert(m_order.entry);
    if (m_order.expression != nullptr)
        collect(*m_order.expression, pending);
    while (!pending.empty()) {
        const Function* next = pending.back();
        pending.pop_back();
        if (!next->failure.empty())
            throw Error(next->failure);
        collect(next->body, pending);
    }
    findBarriers();

    std::string program;
    std::size_t copied = 0;
    for (const Function& each : syntax.functions()) {
        program += syntax.text(std::exchange(copied, each.end), each.first) + '\n';
        const bool isDefinition = each.body.kind == Node::Kind::Block;
        if (m_called.contains(word(each.name)) && (isDefinition || word(each.name) != m_order.entry))
            program += function(each);
    }
    const std::string dumps = fmt::format(
        "{}{}",
        m_writtenSpaces.contains(Space::Private) ? "ulong16 umat_dump; umat_self->dumps[0] = (size_t)&umat_dump;" : "",
        m_writtenSpaces.contains(Space::Local)
            ? "__local ulong16 umat_shared; umat_self->dumps[1] = (size_t)&umat_shared;"
            : "");
    constexpr std::ptrdiff_t mostInlinedAccesses = 64;
    const bool hasMany = std::ranges::count(m_out.sites, Site::Kind::Access, &Site::kind) > mostInlinedAccesses;
    m_out.text =
        (hasMany ? "#define UMAT_MANY_ACCESSES\n" : "") +
        fmt::format("{}#define UMAT_KEPT {}\n#define UMAT_TRACKED_SPACES {}\n#define UMAT_DUMPS {}\n{}{}{}{}{}{}\n",
                    m_order.aim == Aim::Cost ? "#define UMAT_COSTS\n"
                    : m_order.sumsRows       ? "#define UMAT_SUMS_ROWS\n"
                                             : "",
                    keptValues, m_trackedSpaces, findsMistakes() ? dumps : "", kernels::instrument_log,
                    kernels::instrument_counts, kernels::instrument_memory, m_definitions, program,
                    syntax.text(copied, syntax.end()));
}

/// It takes several rounds, since a function can be defined after its callers.
void Rewriter::findBarriers() {
    for (std::size_t known = SIZE_MAX; std::exchange(known, m_withBarrier.size()) != m_withBarrier.size();) {
        for (const Function& each : m_syntax.functions()) {
            for (std::size_t place = each.close; m_called.contains(word(each.name)) && place < each.end; ++place) {
                if (word(place + 1) == "(" &&
                    (isAmong(word(place), {"barrier", "work_group_barrier"}) || m_withBarrier.contains(word(place)))) {
                    m_barriers.insert(place);
                    m_withBarrier.emplace(word(each.name));
                }
            }
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
void Rewriter::collect(const Node& node, std::vector<const Function*>& pending) {
    if (node.kind == Node::Kind::Call && node.symbol != nullptr && m_called.emplace(word(node.mark)).second)
        std::ranges::copy(m_syntax.functionsNamed(word(node.mark)), std::back_inserter(pending));
    for (const Node& part : node.parts)
        collect(part, pending);
}

/// The kernel gets the log first. Any other function gets the work-item first, and the origins of its pointers last.
std::string Rewriter::function(const Function& written) {
    const bool isEntry = word(written.name) == m_order.entry;
    // See UMAT_SHARED for why no function is static.
    std::string head = isEntry ? "UMAT_ENTRY " + m_order.attributes : "";
    for (std::size_t place = written.first; place < written.name; ++place) {
        if (isEntry ||
            !isAmong(word(place), {"kernel", "__kernel", "static", "extern", "inline", "__inline", "__inline__"}))
            head += m_syntax.text(place, place + 1);
    }
    // Only a kernel may have the attributes of one.
    if (written.isKernel && !isEntry)
        head = "void ";
    head += fmt::format("{}({}", m_syntax.text(written.name, written.open),
                        isEntry ? "__global umat_log* umat_the_log" : "umat_item* umat_self");
    if (!written.parameters.empty())
        head += ", " + m_syntax.text(written.open + 1, written.close);
    for (const Symbol* parameter : written.parameters) {
        if (!isEntry && parameter->type.isHandle() && watchesMemory())
            head += ", umat_origin " + originName(*parameter);
    }
    const bool isDefinition = written.body.kind == Node::Kind::Block;
    head += m_syntax.text(written.close, isDefinition ? written.body.first : written.end);
    if (!isDefinition)
        return head;

    m_function = &written;
    m_variables.clear();
    m_working.reset();
    const std::size_t firstSite = m_out.sites.size();
    std::string start = prologue(written, isEntry);
    start += offer(written.body.first, written.name, written.body.first);
    std::string statements = block(written.body, {});
    if (findsMistakes() && written.result.isNumber())
        statements += fmt::format(
            "umat_report(umat_self, {}, UMAT_UNSET, 0, 0); return ({})(uchar)umat_self->log->filling;\n",
            addSite({Site::Kind::Variable, m_syntax.lineOf(written.end - 1), std::string(word(written.name))}),
            written.result.name());
    double& work = m_workOfFunctions[std::string(word(written.name))] = 0;
    for (const Site& site : std::span(m_out.sites).subspan(firstSite))
        work += site.work + site.calledWork;
    return fmt::format("{}{{\n{}{}{}}}\n", head, m_variables, start, statements);
}

std::string Rewriter::prologue(const Function& written, bool isEntry) {
    if (!isEntry)
        return {};
    std::string text =
        "umat_item umat_me; umat_item* const umat_self = &umat_me; umat_begin(umat_self, umat_the_log); UMAT_DUMPS\n";
    for (std::size_t index = 0; watchesMemory() && index < written.parameters.size(); ++index) {
        const Symbol& parameter = *written.parameters[index];
        const std::string name(word(parameter.place));
        const std::string address = parameter.type.isAddress() && isName(name) ? "(size_t)" + name : "0";
        if (parameter.type.target().space == Space::Local)
            text += fmt::format(
                "umat_origin {0} = umat_local(umat_self, {1}, umat_argument_at(umat_self, {2})->bytes, {2});\n",
                originName(parameter), address, index);
        else if (parameter.type.isHandle())
            text += fmt::format("umat_origin {} = umat_passed(umat_self, {}, {});\n", originName(parameter), index,
                                address);
        else if (parameter.type.isFloating() && isName(name))
            text += loaded(name, parameter.type) + ";\n";
    }
    return text;
}

int Rewriter::lineOf(const Node& node) const {
    return m_syntax.lineOf(std::max(node.first, node.kind < Node::Kind::Declaration ? node.mark : 0));
}

std::size_t Rewriter::addSite(Site site) {
    m_out.sites.push_back(std::move(site));
    return m_out.sites.size() - 1;
}

std::string Rewriter::copy(const Node& node, const Rewrite& rewrite) const {
    std::string text;
    std::size_t copied = node.first;
    for (const Node& part : node.parts) {
        text += m_syntax.text(std::exchange(copied, part.end), part.first);
        text += rewrite(part);
    }
    return text + m_syntax.text(copied, node.end);
}

std::string Rewriter::temporary(const std::string& type) {
    std::string name = fmt::format("umat_t{}", m_temporaries++);
    m_variables += fmt::format("{} {};\n", type, name);
    return name;
}

void Rewriter::define(const std::string& text) {
    if (m_defined.insert(text).second)
        m_definitions += text + '\n';
}

std::string Rewriter::instantiate(std::string_view macro, const Type& type) {
    const Type number = type.withLanes(type.number.lanes);
    define(fmt::format("{}({}, {}, {}, {})", macro, number.number.scalar->name,
                       number.isVector() ? std::to_string(number.number.lanes) : "", number.number.lanes,
                       number.withLanes(1).asWhole(false).name()));
    return lowered(macro) + '_' + number.name();
}

void Rewriter::cannotFollow(int line, const std::string& what) {
    if (std::string text = fmt::format("Line {}: {}.", line, what); !m_isPlain && m_unfollowed.insert(text).second)
        m_out.unfollowed.push_back(std::move(text));
}

void Rewriter::addWork(const Type& type, double instructions) {
    if (!m_working || m_isPlain)
        return;
    Site& site = m_out.sites[*m_working];
    const double work = instructions * static_cast<double>(type.isNumber() ? type.number.lanes : 1);
    // The fastest GPUs take twice as long for a double, and most take far longer.
    const bool isDouble = type.isFloating() && type.laneBytes() == sizeof(double);
    site.work += isDouble ? 2 * work : work;
    site.doubleWork += isDouble ? 2 * work : 0;
}

} // namespace umatscope
