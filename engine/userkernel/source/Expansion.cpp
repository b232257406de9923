#include "engine/userkernel/source/Expansion.h"

#include "engine/base/Text.h"
#include "engine/userkernel/source/BareSource.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// The arguments of a call whose bracket opens at `at`, which ends at the closing one.
std::vector<Tokens> argumentsAt(std::span<const std::string_view> words, std::size_t& at) {
    std::vector<Tokens> arguments(1);
    for (int depth = 1; ++at < words.size();) {
        depth += static_cast<int>(words[at] == "(") - static_cast<int>(words[at] == ")");
        if (depth == 0)
            break;
        if (depth == 1 && words[at] == ",")
            arguments.emplace_back();
        else
            arguments.back().push_back(words[at]);
    }
    return arguments;
}

} // namespace

Expansion::Expansion(std::string_view source, const BuildOptions& options, const std::set<std::string>& kept)
    : m_kept(kept.begin(), kept.end()) {
    for (const std::string& option : options) {
        if (const Define define = Define::of(option); option.starts_with("-D"))
            m_text += fmt::format("#define {} {}\n", define.name, define.value.empty() ? "1" : define.value);
    }
    m_text += replaced(replaced(BareSource(source).blanked(), "\r", ""), "\\\n", " ");

    struct Branch {
        bool counts = false;
        bool wasTaken = false;
    };
    std::vector<Branch> branches;
    Tokens code;
    for (std::string_view rest = m_text; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        const Tokens words = lexemesOf(line);
        const std::string_view directive = words.size() > 1 && words[0] == "#" ? words[1] : "";
        const bool counts = std::ranges::all_of(branches, &Branch::counts);
        if (directive.empty() && counts) {
            code.insert(code.end(), words.begin(), words.end());
        } else if (directive.starts_with("if")) {
            branches.push_back({holds(words), holds(words)});
        } else if (directive.starts_with("el") && !branches.empty()) {
            branches.back().counts = !branches.back().wasTaken && holds(words);
            branches.back().wasTaken |= branches.back().counts;
        } else if (directive == "endif" && !branches.empty()) {
            branches.pop_back();
        } else if (isAmong(directive, {"define", "undef"}) && counts && words.size() > 2) {
            expand(std::exchange(code, {}));
            define(words);
        }
    }
    expand(code);
}

void Expansion::define(const Tokens& words) {
    m_macros.erase(words[2]);
    if (words[1] == "undef")
        return;
    Macro& macro = m_macros[words[2]];
    std::size_t last = 2;
    macro.takesArguments = words.size() > 3 && words[3] == "(" && words[3].data() == std::to_address(words[2].end());
    for (const Tokens& parameter : macro.takesArguments ? argumentsAt(words, ++last) : std::vector<Tokens>())
        macro.parameters.push_back(parameter.empty() ? "" : parameter.front());
    macro.body.assign(words.begin() + static_cast<std::ptrdiff_t>(std::min(last + 1, words.size())), words.end());
}

bool Expansion::holds(const Tokens& words) const {
    const auto name = std::find_if(words.rbegin(), words.rend() - 2, isName);
    const bool isDefined = name != words.rend() - 2 && m_macros.contains(*name);
    const bool asksForOne = std::ranges::count(words, "defined") == 1 && words.size() <= 7;
    if (isAmong(words[1], {"ifdef", "ifndef"}) || asksForOne)
        return isDefined != (words[1] == "ifndef" || std::ranges::count(words, "!") > 0);
    return words.size() != 3 ||
           (isName(words[2]) ? isDefined && m_macros.at(words[2]).body != Tokens{"0"} : words[2] != "0");
}

// NOLINTNEXTLINE(misc-no-recursion)
void Expansion::expand(std::span<const std::string_view> words) {
    constexpr std::size_t deepest = 32;
    constexpr std::size_t mostExpansions = 20'000;
    constexpr std::size_t mostLexemes = 500'000;
    for (std::size_t at = 0; at < words.size() && m_lexemes.size() < mostLexemes; ++at) {
        const auto found = m_macros.find(words[at]);
        // A macro can stand in its own arguments, but its name in its own body stays.
        if (found == m_macros.end() || m_kept.contains(words[at]) || m_open.size() >= deepest ||
            (found->second.takesArguments ? at + 1 == words.size() || words[at + 1] != "("
                                          : std::ranges::count(m_open, words[at]) > 0) ||
            ++m_expansions > mostExpansions) {
            m_lexemes.push_back(words[at]);
            continue;
        }
        const Macro& macro = found->second;
        const std::vector<Tokens> arguments = macro.takesArguments ? argumentsAt(words, ++at) : std::vector<Tokens>();
        Tokens body;
        for (const std::string_view word : macro.body) {
            const auto place =
                static_cast<std::size_t>(std::ranges::find(macro.parameters, word) - macro.parameters.begin());
            if (place < macro.parameters.size() && place < arguments.size() && body.size() < mostLexemes)
                body.insert(body.end(), arguments[place].begin(), arguments[place].end());
            else
                body.push_back(word);
        }
        m_open.push_back(found->first);
        expand(body);
        m_open.pop_back();
    }
}

} // namespace umatscope
