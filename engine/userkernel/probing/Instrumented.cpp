#include "engine/userkernel/probing/Instrumented.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

#include <algorithm>

namespace umatscope {
namespace {

/// Each site has a line of its own, whose number is this plus its index.
constexpr std::size_t firstSiteLine = 10'000'000;

const Function& kernelNamed(const Outline& outline, const std::string& entry) {
    std::vector<const Function*> kernels;
    for (const Function& function : outline.functions()) {
        if (function.body.kind == Statement::Kind::Block && outline.word(function.name) == entry)
            return function;
        if (function.body.kind == Statement::Kind::Block && function.isKernel)
            kernels.push_back(&function);
    }
    // A macro may give the only kernel its name.
    if (kernels.size() != 1)
        throw Error("the kernel " + entry + " cannot be probed, since a macro makes it");
    return *kernels.front();
}

} // namespace

Instrumented::Instrumented(std::string_view source, const Outline& outline, const std::string& entry,
                           const ProbeOrder& order, bool entersFunctions)
    : m_source(source), m_outline(outline), m_order(order) {
    const Function& kernel = kernelNamed(outline, entry);
    for (const Function& function : outline.functions()) {
        const bool isOurs = outline.word(function.name) == outline.word(kernel.name);
        // The calls in the other kernels need a log too, though none of them is launched.
        if (!isOurs && !entersFunctions)
            continue;
        passLog(function);
        if (function.body.kind == Statement::Kind::Block && (isOurs || !function.isKernel)) {
            offer(function.body.first, function.name, function.body.first);
            walk(function.body);
        }
    }
    std::ranges::stable_sort(m_insertions, {}, &Insertion::offset);
}

/// A macro of a function's name adds the log to each of its calls, also to those in other macros. Brackets keep it off
/// the function's own head.
void Instrumented::passLog(const Function& function) {
    const std::size_t open = function.name + 1;
    const bool takesNothing =
        function.close == open + 1 || (function.close == open + 2 && m_outline.word(open + 1) == "void");
    if (!function.isKernel) {
        std::string arguments;
        for (std::size_t i = 0; !takesNothing && i < m_outline.partsOf(open + 1, function.close, ",").size(); ++i)
            arguments += fmt::format(", umat_{}", i);
        const std::string macro = fmt::format("#define {0}({1}) {0}(umat_log{2})\n", m_outline.word(function.name),
                                              arguments.substr(takesNothing ? 0 : 2), arguments);
        m_macros += m_macros.find(macro) == std::string::npos ? macro : "";
        m_insertions.push_back({m_outline.startOf(function.name), 0, "("});
        insert(function.name, ")");
    }
    insert(open, !takesNothing ? "UMAT_LOG, " : function.close == open + 1 ? "UMAT_LOG" : "UMAT_LOG UMAT_WITHOUT(");
    if (takesNothing && function.close > open + 1)
        insert(open + 1, ")");
}

// NOLINTBEGIN(misc-no-recursion)
void Instrumented::walk(const Statement& statement) {
    using Kind = Statement::Kind;
    if (statement.kind == Kind::Simple) {
        markSimple(statement);
    } else if (statement.kind == Kind::Jump) {
        markJump(statement);
    } else if (statement.kind == Kind::Block || statement.kind == Kind::Prefixed) {
        for (const Statement& inner : statement.inner)
            walk(inner);
        if (statement.kind == Kind::Block && (statement.inner.empty() || statement.inner.back().kind != Kind::Jump))
            offer(statement.last - 1, statement.last, statement.last);
    } else {
        if (statement.kind != Kind::Loop)
            offer(statement.first - 1, statement.first, statement.close);
        if (statement.kind == Kind::If && m_order.isOfOneItem()) {
            insert(statement.open, fmt::format("umat_branch(umat_log, {}, (", m_sites.size()));
            insert(statement.close - 1, "))");
            for (const ProbeSite::Kind kind : {ProbeSite::Kind::Taken, ProbeSite::Kind::NotTaken})
                m_sites.push_back({kind, m_outline.lineOf(statement.first)});
        }
        for (const Statement& body : statement.inner)
            walkBody(statement, body);
        if (m_outline.lineOf(statement.first) == m_outline.lineOf(statement.last))
            offer(statement.last, statement.last, statement.last);
    }
}

/// Text goes in after the token before, and so never between a loop and its #pragma.
void Instrumented::walkBody(const Statement& owner, const Statement& body) {
    const bool isBraced = body.kind == Statement::Kind::Block;
    if (!isBraced)
        insert(body.first - 1, "{");
    const std::size_t start = isBraced ? body.first : body.first - 1;
    if (owner.kind == Statement::Kind::Loop)
        markStart(owner, start);
    else if (owner.kind == Statement::Kind::If && m_outline.lineOf(start) > m_outline.lineOf(owner.close))
        offer(start, body.first - 1, start);
    walk(body);
    if (!isBraced)
        insert(body.last, "}");
}
// NOLINTEND(misc-no-recursion)

void Instrumented::markStart(const Statement& owner, std::size_t token) {
    offer(token, owner.first, token);
    if (!m_order.isOfOneItem())
        return;
    const int line = m_outline.lineOf(owner.first);
    addSite(token, {ProbeSite::Kind::Round, line});
    if (m_outline.word(owner.first) != "for")
        return;
    const auto head = m_outline.partsOf(owner.open + 1, owner.close, ";");
    for (const std::string& counter : targetsIn(head.back().first, head.back().second))
        addSite(token, {ProbeSite::Kind::Expression, line, counter, counter});
}

void Instrumented::markSimple(const Statement& statement) {
    offer(statement.last, statement.first, statement.last);
    if (!m_order.isOfOneItem())
        return;
    const int line = m_outline.lineOf(statement.first);
    addSite(statement.last, {ProbeSite::Kind::Passed, line});
    constexpr std::size_t longestLabel = 14;
    for (const std::string& target : targetsIn(statement.first, statement.last)) {
        const std::size_t bracket = target.rfind('[');
        const bool isElement = bracket != std::string::npos && isName(target);
        addSite(statement.last, {ProbeSite::Kind::Expression, line, target,
                                 target.size() <= longestLabel ? target
                                 : isElement                   ? target.substr(0, target.find('[')) + "[…]"
                                                               : "stored"});
    }
}

void Instrumented::markJump(const Statement& statement) {
    offer(statement.first - 1, statement.first, statement.last);
    if (!m_order.isOfOneItem())
        return;
    const int line = m_outline.lineOf(statement.first);
    addSite(statement.first - 1, {ProbeSite::Kind::Passed, line});
    if (m_outline.word(statement.first) == "return" && statement.last > statement.first + 1 &&
        isHarmless(statement.first + 1, statement.last))
        addSite(statement.first - 1,
                {ProbeSite::Kind::Expression, line, m_outline.text(statement.first + 1, statement.last), "result"});
}

/// Whether those tokens can be evaluated once more. A literal has lost its text, and a function may do anything.
bool Instrumented::isHarmless(std::size_t first, std::size_t end) const {
    for (std::size_t at = first; at < end; ++at) {
        const std::string_view word = m_outline.word(at);
        if (m_outline.changesValue(at) || word == "\"" || word == "'" || word.starts_with("atom") ||
            word.find("work_group") != std::string_view::npos ||
            std::ranges::any_of(m_outline.functions(),
                                [&](const Function& function) { return m_outline.word(function.name) == word; }))
            return false;
    }
    return true;
}

std::vector<std::string> Instrumented::targetsIn(std::size_t first, std::size_t end) const {
    // A declaration starts with two words, or with a word, stars and a word.
    std::size_t second = first + 1;
    while (m_outline.word(second) == "*")
        ++second;
    const bool isDeclaration = isName(m_outline.word(first)) && second < end && isName(m_outline.word(second));
    std::vector<std::string> targets;
    const auto parts = m_outline.partsOf(first, end, ",");
    for (const auto& [from, to] : parts) {
        // A later part can change the index of an earlier one.
        if (std::string target = targetOf(from, to, isDeclaration);
            !target.empty() && (parts.size() == 1 || std::ranges::all_of(target, isWordCharacter)))
            targets.push_back(std::move(target));
    }
    return targets;
}

std::string Instrumented::targetOf(std::size_t first, std::size_t end, bool isDeclaration) const {
    std::size_t mark = first;
    while (mark < end && !m_outline.changesValue(mark))
        mark = m_outline.partnerOf(mark) + 1;
    if (mark >= end)
        return {};
    if (isDeclaration)
        return isName(m_outline.word(mark - 1)) ? std::string(m_outline.word(mark - 1)) : "";
    const bool steps = m_outline.word(mark) != "=";
    if (steps && mark != first && mark + 2 != end)
        return {};
    const std::size_t start = steps && mark == first ? first + 2 : first;
    std::size_t stop = start == first ? mark : end;
    while (stop > start && std::string_view("+-*/%&|^<>").find(m_outline.word(stop - 1)) != std::string_view::npos)
        --stop;
    return isHarmless(start, stop) ? m_outline.text(start, stop) : "";
}

void Instrumented::addSite(std::size_t token, ProbeSite site) {
    m_insertions.push_back({m_outline.endOf(token), m_outline.lineOf(token),
                            fmt::format("if (umat_is_due(umat_log)) umat_note(umat_log, {}, ({}));", m_sites.size(),
                                        site.expression.empty() ? "0" : site.expression),
                            m_sites.size()});
    m_sites.push_back(std::move(site));
}

void Instrumented::offer(std::size_t token, std::size_t first, std::size_t last) {
    if (m_order.line >= m_outline.lineOf(first) && m_order.line <= m_outline.lineOf(last))
        addSite(token, {ProbeSite::Kind::Expression, m_order.line, m_order.expression});
}

std::optional<std::size_t> Instrumented::siteOn(int line, std::string_view text) const {
    auto number = static_cast<std::size_t>(line);
    if (constexpr std::string_view mark = "#line "; number < firstSiteLine) {
        for (int before = 2; before < line; ++before)
            text.remove_prefix(text.find('\n') + 1);
        number = text.starts_with(mark)
                     ? static_cast<std::size_t>(
                           numberIn(text.substr(mark.size(), text.find('\n') - mark.size())).value_or(0))
                     : 0;
    }
    return number >= firstSiteLine && number - firstSiteLine < m_sites.size() ? std::optional(number - firstSiteLine)
                                                                              : std::nullopt;
}

std::string Instrumented::text(const std::function<bool(std::size_t)>& isOn) const {
    std::string program = std::string(kernels::probe) + "#define UMAT_WITHOUT(word)\n" + m_macros + "#line 1\n";
    std::size_t copied = 0;
    for (const Insertion& insertion : m_insertions) {
        program += m_source.substr(copied, insertion.offset - copied);
        copied = insertion.offset;
        if (!insertion.site)
            program += insertion.text;
        else if (isOn(*insertion.site))
            program += fmt::format("\n#line {}\n{}\n#line {}\n", firstSiteLine + *insertion.site, insertion.text,
                                   insertion.line);
    }
    return program + std::string(m_source.substr(copied));
}

} // namespace umatscope
