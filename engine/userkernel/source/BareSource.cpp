#include "engine/userkernel/source/BareSource.h"

#include "engine/userkernel/source/SourceText.h"

#include <fmt/format.h>

#include <algorithm>

namespace umatscope {
namespace {

void blank(std::string& text, std::size_t start, std::size_t end) {
    for (std::size_t at = start; at < std::min(end, text.size()); ++at)
        text[at] = text[at] == '\n' ? '\n' : ' ';
}

/// The line feed that ends a line which backslashes may continue.
std::size_t endOfLine(std::string_view text, std::size_t at) {
    at = text.find('\n', at);
    while (at != std::string_view::npos && (text.substr(0, at).ends_with('\\') || text.substr(0, at).ends_with("\\\r")))
        at = text.find('\n', at + 1);
    return std::min(at, text.size());
}

std::size_t endOfLiteral(std::string_view text, std::size_t start) {
    std::size_t at = start + 1;
    while (at < text.size() && text[at] != text[start] && text[at] != '\n')
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at, text.size());
}

std::string branchKernel(std::size_t index) {
    return fmt::format("umat_branch_{}", index);
}

} // namespace

BareSource::BareSource(std::string_view source) : m_source(source), m_blanked(source) {
    bool startsLine = true;
    for (std::size_t at = 0; at < source.size();) {
        const std::string_view rest = source.substr(at);
        std::size_t next = at + 1;
        if (rest.starts_with("//") || rest.starts_with("/*")) {
            next = rest[1] == '/' ? endOfLine(source, at) : std::min(source.find("*/", at + 2), source.size() - 2) + 2;
            blank(m_blanked, at, next);
            // A comment over several lines carries its directive along.
            if (!m_directives.empty() && m_directives.back().end > at)
                m_directives.back().end = endOfLine(source, next);
        } else if (rest[0] == '"' || rest[0] == '\'') {
            next = endOfLiteral(source, at);
            blank(m_blanked, at + 1, next);
            next += next < source.size() && source[next] != '\n' ? 1 : 0;
        } else if (rest[0] == '#' && startsLine && (m_directives.empty() || m_directives.back().end <= at)) {
            Tokens words = tokensOf(source.substr(at, endOfLine(source, at) - at));
            words.resize(3);
            m_directives.push_back({at, endOfLine(source, at), std::string(words[1]), std::string(words[2])});
        }
        startsLine = m_blanked[at] == '\n' || (startsLine && static_cast<unsigned char>(m_blanked[at]) <= ' ');
        at = next;
    }
}

bool BareSource::hasConditions() const {
    return std::ranges::any_of(m_directives, &Directive::startsBranch);
}

std::string BareSource::branchProgram() const {
    std::string program = "__kernel void umat_always(int umat_unused) {}\n";
    for (std::size_t i = 0; i < m_directives.size(); ++i) {
        const Directive& directive = m_directives[i];
        const std::string text = m_source.substr(directive.start, directive.end - directive.start);
        if (directive.word != "pragma" || text.find("OPENCL") != std::string::npos)
            program += text + '\n';
        if (directive.startsBranch())
            program += fmt::format("__kernel void {}(int umat_unused) {{}}\n", branchKernel(i));
    }
    return program;
}

std::vector<BareSource::Stretch> BareSource::skipped(const std::vector<std::string>& built) const {
    std::vector<Stretch> stretches;
    std::vector<bool> counts;
    for (std::size_t i = 0; i < m_directives.size(); ++i) {
        const Directive& directive = m_directives[i];
        const bool endsBranch = directive.word == "endif" || directive.word.starts_with("el");
        if (!counts.empty() && !counts.back()) {
            const bool isInside = !endsBranch || (counts.size() > 1 && !counts[counts.size() - 2]);
            stretches.emplace_back(m_directives[i - 1].end, isInside ? directive.end : directive.start);
        }
        if (!counts.empty() && endsBranch)
            counts.pop_back();
        if (directive.startsBranch())
            counts.push_back(std::ranges::count(built, branchKernel(i)) > 0);
    }
    return stretches;
}

std::string BareSource::resolved(const std::vector<std::string>& built) const {
    std::string text = m_source;
    for (const auto& [start, end] : skipped(built))
        blank(text, start, end);
    for (const Directive& directive : m_directives) {
        if (directive.startsBranch() || directive.word == "endif")
            blank(text, directive.start, directive.end);
    }
    return text;
}

std::vector<int> BareSource::skippedLines(const std::vector<std::string>& built) const {
    std::vector<int> lines;
    int line = 1;
    std::size_t at = 0;
    for (const auto& [start, end] : skipped(built)) {
        for (; at < end; ++at) {
            line += m_source[at] == '\n' ? 1 : 0;
            if (at > start && static_cast<unsigned char>(m_source[at]) > ' ' && (lines.empty() || lines.back() != line))
                lines.push_back(line);
        }
    }
    return lines;
}

std::size_t BareSource::startOfCode(int line) const {
    std::size_t start = 0;
    for (int before = 1; before < line && start < m_blanked.size(); ++before)
        start = std::min(m_blanked.find('\n', start), m_blanked.size() - 1) + 1;
    start = m_blanked.find_first_not_of(" \t\r", start);
    const bool isInDirective = std::ranges::any_of(
        m_directives, [&](const Directive& directive) { return directive.start <= start && start < directive.end; });
    return start == std::string::npos || m_blanked[start] == '\n' || isInDirective ? std::string::npos : start;
}

} // namespace umatscope
