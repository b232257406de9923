#include "engine/userkernel/source/SourceText.h"

#include "engine/base/Text.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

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

/// The keyword and the name of each kernel.
std::vector<std::pair<std::string_view, std::string_view>> kernelHeadsIn(const Tokens& tokens) {
    std::vector<std::pair<std::string_view, std::string_view>> heads;
    std::string_view keyword;
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        const std::string_view word = tokens[i - 1];
        keyword = isAmong(word, {"kernel", "__kernel"}) ? word : isAmong(word, {"{", ";"}) ? "" : keyword;
        // "void" can stand before the keyword, and an attribute between it and the name.
        const bool followsVoid =
            i > 1 && (tokens[i - 2] == "void" || (i > 2 && tokens[i - 3] == "void" && tokens[i - 2] == keyword) ||
                      (i > 2 && tokens[i - 2] == ")" && tokens[i - 3] == ")"));
        if (!keyword.empty() && followsVoid && tokens[i] == "(" && isName(word) && !word.starts_with("__") &&
            !word.starts_with("umat_"))
            heads.emplace_back(std::exchange(keyword, {}), word);
    }
    return heads;
}

bool startsWithDigit(std::string_view word) {
    return word.front() >= '0' && word.front() <= '9';
}

/// Whether a token that touches a lexeme belongs to it.
bool continues(std::string_view lexeme, std::string_view token) {
    if (lexeme == "." ? startsWithDigit(token) : startsWithDigit(lexeme) || (lexeme.size() > 1 && lexeme[0] == '.'))
        return token == "." || isWordCharacter(token.front()) ||
               (isAmong(token, {"+", "-"}) && lowered(lexeme).ends_with('e') && !lowered(lexeme).starts_with("0x"));
    return isAmong({lexeme.data(), lexeme.size() + token.size()},
                   {"++", "--", "<<", ">>", "<=", ">=", "==", "!=",  "&&",  "||", "+=",
                    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "->"});
}

} // namespace

Tokens lexemesOf(std::string_view text) {
    Tokens lexemes;
    for (const std::string_view token : tokensOf(text)) {
        if (!lexemes.empty() && std::to_address(lexemes.back().end()) == token.data() &&
            continues(lexemes.back(), token))
            lexemes.back() = {lexemes.back().data(), lexemes.back().size() + token.size()};
        else
            lexemes.push_back(token);
    }
    return lexemes;
}

bool isName(std::string_view word) {
    return !word.empty() && isWordCharacter(word.front()) && !startsWithDigit(word);
}

bool isBuiltInType(std::string_view word) {
    constexpr std::array types{"char", "uchar", "short", "ushort", "int",   "uint",
                               "long", "ulong", "half",  "float",  "double"};
    return std::ranges::count(types, word.substr(0, word.find_last_not_of("0123456789") + 1)) > 0;
}

std::vector<std::string> kernelNamesIn(const Tokens& tokens) {
    std::vector<std::string> names;
    for (const auto& [keyword, name] : kernelHeadsIn(tokens)) {
        if (std::ranges::count(names, name) == 0)
            names.emplace_back(name);
    }
    return names;
}

std::vector<KernelPlace> kernelPlacesIn(std::string_view source) {
    std::vector<KernelPlace> places;
    std::size_t counted = 0;
    int line = 1;
    for (const auto& [keyword, name] : kernelHeadsIn(tokensOf(source))) {
        const auto start = static_cast<std::size_t>(&keyword.front() - &source.front());
        line += static_cast<int>(std::ranges::count(source.substr(counted, start - counted), '\n'));
        counted = start;
        places.push_back({std::string(name), line});
    }
    return places;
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
        else if (tokens[i] == name && i > 2 && tokens[i - 3] == "typedef" && tokens[i - 2] == "unsigned")
            name = 'u' + std::string(tokens[i - 1]);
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
        if (isAmong(tokens[i], {"void", "kernel", "__kernel", ")"}) && tokens[i + 1] == "threshold" &&
            tokens[i + 2] == "(" && mayBeThresholdsList(parametersIn(std::span(tokens).subspan(i + 3))))
            return true;
    }
    return false;
}

} // namespace umatscope
