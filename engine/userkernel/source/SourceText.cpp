#include "engine/userkernel/source/SourceText.h"

#include "engine/base/Text.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>

namespace umatscope {
namespace {

/// The parameters of a list that starts with `rest`, each in its words. Empty if it has a directive.
std::vector<Tokens> parametersIn(std::span<const std::string_view> rest) {
    std::vector<Tokens> parameters(1);
    int depth = 0;
    for (const std::string_view token : rest) {
        depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
        if (depth < 0)
            return parameters;
        if (token == "#")
            break;
        if (token == "," && depth == 0)
            parameters.emplace_back();
        else
            parameters.back().push_back(token);
    }
    return {};
}

bool mayBeThresholdsList(const std::vector<Tokens>& parameters) {
    const auto mayBeMacro = [](const Tokens& words) {
        return words.size() == 1 || std::ranges::count(words, "(") > 0 ||
               (words.size() > 2 && words.back().size() > 4 && raised(words.back()) == words.back());
    };
    if (parameters.empty() || std::ranges::any_of(parameters, mayBeMacro))
        return true;
    if (parameters.size() != 11)
        return false;
    // Thresh, maxval and lowest have one type.
    std::set<std::string_view> types;
    for (const Tokens& words : std::span(parameters).last(3)) {
        if (words.size() > 1 && isBuiltInType(words.end()[-2]) && std::ranges::count(words, "unsigned") == 0)
            types.insert(words.end()[-2]);
    }
    return types.size() < 2;
}

} // namespace

bool isWordCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

Tokens tokensOf(std::string_view text) {
    Tokens tokens;
    while (!text.empty()) {
        std::size_t length = std::max<std::size_t>(1, std::ranges::find_if_not(text, isWordCharacter) - text.begin());
        if (text.starts_with("//"))
            length = text.find('\n');
        else if (text.starts_with("/*"))
            length = std::min(text.find("*/", 2), text.size()) + 2;
        else if (text.front() > ' ' && text.front() != '\\')
            tokens.push_back(text.substr(0, length));
        text.remove_prefix(std::min(length, text.size()));
    }
    return tokens;
}

bool isBuiltInType(std::string_view word) {
    constexpr std::array types{"char", "uchar", "short", "ushort", "int",   "uint",
                               "long", "ulong", "half",  "float",  "double"};
    return std::ranges::count(types, word.substr(0, word.find_last_not_of("0123456789") + 1)) > 0;
}

std::vector<std::string> kernelNamesIn(const Tokens& tokens) {
    std::vector<std::string> names;
    bool isKernel = false;
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        isKernel =
            (isKernel && tokens[i] != "{" && tokens[i] != ";") || tokens[i] == "kernel" || tokens[i] == "__kernel";
        if (isKernel && tokens[i] == "void" && tokens[i + 2] == "(" && !tokens[i + 1].starts_with("__") &&
            std::ranges::count(names, tokens[i + 1]) == 0)
            names.emplace_back(tokens[i + 1]);
    }
    return names;
}

bool declaresItself(const Tokens& tokens, std::string_view name) {
    bool isTested = false;
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        if (tokens[i] != name)
            continue;
        // A define behind a test is only a default.
        isTested = isTested || tokens[i - 1] == "ifndef" || tokens[i - 1] == "defined" ||
                   (i > 1 && tokens[i - 2] == "defined");
        const bool followsDefine = i > 2 && tokens[i - 3] == "define";
        const bool followsType = !followsDefine && i + 1 < tokens.size() &&
                                 std::string_view(",)=;[").find(tokens[i + 1]) != std::string_view::npos &&
                                 isWordCharacter(tokens[i - 1].front()) &&
                                 isBuiltInType(underlyingType(tokens, std::string(tokens[i - 1])));
        if (!isTested && (tokens[i - 1] == "define" || followsType))
            return true;
    }
    return false;
}

std::string underlyingType(const Tokens& tokens, std::string name) {
    for (std::size_t i = tokens.size(); i-- > 2;) {
        if (tokens[i] == name && tokens[i - 2] == "typedef")
            name = tokens[i - 1];
    }
    return name;
}

namespace {

/// How deep the lines so far have left a source.
class Nesting {
public:
    int depthOf(const Tokens& words) const {
        return m_braces + (m_brackets > 0 ? 2 : 0) + (m_hangs && words[0] != "{" ? 1 : 0) - (words[0] == "}" ? 1 : 0);
    }

    void pass(const Tokens& words) {
        if (const std::string_view directive = words[0] == "#" && words.size() > 1 ? words[1] : "";
            directive.starts_with("if"))
            m_branches.emplace_back(m_braces, m_brackets);
        else if (directive.starts_with("el") && !m_branches.empty())
            std::tie(m_braces, m_brackets) = m_branches.back();
        else if (directive == "endif" && !m_branches.empty())
            m_branches.pop_back();
        m_braces += static_cast<int>(std::ranges::count(words, "{") - std::ranges::count(words, "}"));
        m_brackets += static_cast<int>(std::ranges::count(words, "(") - std::ranges::count(words, ")"));
        constexpr std::array heads{"if", "for", "while", "else"};
        m_hangs = std::ranges::count(heads, words[0]) > 0 && (words.back() == ")" || words.back() == "else");
    }

private:
    int m_braces = 0;
    int m_brackets = 0;
    bool m_hangs = false;
    /// Each branch of a condition starts at the depth of the first.
    std::vector<std::pair<int, int>> m_branches;
};

} // namespace

std::string indented(std::string_view source) {
    if (source.find("\n ") != std::string_view::npos || source.find("\n\t") != std::string_view::npos)
        return std::string(source);
    std::string text;
    Nesting nesting;
    for (std::size_t start = 0; start < source.size();) {
        const std::string_view line =
            source.substr(start, std::min(source.find('\n', start), source.size() - 1) - start + 1);
        start += line.size();
        const Tokens words = tokensOf(line);
        const bool splitsWord = text.ends_with("\\\n") && !text.ends_with(" \\\n");
        if (words.empty() || splitsWord) {
            text += line;
            continue;
        }
        const int depth = nesting.depthOf(words) + (text.ends_with("\\\n") ? 1 : 0);
        text += std::string(words[0] == "#" ? 0 : 4 * std::clamp(depth, 0, 20), ' ') + std::string(line);
        nesting.pass(words);
    }
    return text;
}

bool mayBeThreshold(const Tokens& tokens) {
    const std::vector<std::string> names = kernelNamesIn(tokens);
    if (std::ranges::count(names, "threshold") == 0)
        return names.empty() || std::ranges::any_of(names, [&](const std::string& name) {
                   const std::array alias{std::string_view("define"), std::string_view(name),
                                          std::string_view("threshold")};
                   return !std::ranges::search(tokens, alias).empty();
               });
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (tokens[i] == "void" && tokens[i + 1] == "threshold" &&
            mayBeThresholdsList(parametersIn(std::span(tokens).subspan(i + 3))))
            return true;
    }
    return false;
}

} // namespace umatscope
