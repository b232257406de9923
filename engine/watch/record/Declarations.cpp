#include "engine/watch/record/Declarations.h"

#include "engine/userkernel/source/SourceText.h"

#include <algorithm>
#include <optional>
#include <span>

namespace umatscope {
namespace {

/// The tokens up to the list's closing bracket that its #ifdefs leave. Empty with any other directive.
Tokens activeList(std::span<const std::string_view> rest, const BuildOptions& options) {
    Tokens active;
    std::vector<bool> branches;
    int depth = 0;
    for (std::size_t i = 0; i + 2 < rest.size(); ++i) {
        if (rest[i] == "#") {
            const std::string_view directive = rest[++i];
            if (directive == "ifdef" || directive == "ifndef")
                branches.push_back(definedValue(rest[++i], options).has_value() == (directive == "ifdef"));
            else if (directive == "else" && !branches.empty())
                branches.back().flip();
            else if (directive == "endif" && !branches.empty())
                branches.pop_back();
            else
                return {};
        } else if (std::ranges::count(branches, false) == 0) {
            depth += static_cast<int>(rest[i] == "(") - static_cast<int>(rest[i] == ")");
            if (depth < 0)
                return active;
            active.push_back(rest[i]);
        }
    }
    return {};
}

/// A name that is empty stands for a declaration that is more than a type and a name.
Declaration declarationOf(Tokens words, const BuildOptions& options) {
    const std::string name(words.empty() ? "" : words.back());
    const auto star = std::ranges::find(words, "*");
    const bool isPointer = star != words.end();
    words.erase(isPointer ? star : words.end() - (words.empty() ? 0 : 1), words.end());
    std::erase_if(words, [](std::string_view word) {
        word.remove_prefix(word.starts_with("__") ? 2 : 0);
        return std::ranges::count(std::array{"const", "read_only", "write_only", "global", "constant", "private"},
                                  word) > 0;
    });
    const std::string type = words.size() == 2 && words[0] == "unsigned" ? 'u' + std::string(words[1])
                             : words.size() == 1 ? std::string(definedValue(words[0], options).value_or(words[0]))
                                                 : "";
    return isPointer ? Declaration{name, "*", type} : type.empty() ? Declaration() : Declaration{name, type};
}

std::vector<Declaration> declarationsIn(const Tokens& list, const BuildOptions& options) {
    std::vector<Declaration> declarations;
    for (auto first = list.begin(); first != list.end();) {
        const auto comma = std::find(first, list.end(), ",");
        // A macro after the last name can add more. If it does, the count will not fit.
        const bool endsInMacro = comma == list.end() && comma - first > 2 &&
                                 std::ranges::none_of(list.back(), [](char c) { return c >= 'a' && c <= 'z'; }) &&
                                 list.back().size() > 4 && list.end()[-2] != "*";
        declarations.push_back(declarationOf({first, endsInMacro ? comma - 1 : comma}, options));
        first = comma == list.end() ? comma : comma + 1;
    }
    return declarations;
}

bool fits(const Declaration& declaration, const PassedArgument& argument) {
    using enum PassedArgument::Kind;
    const bool isPointer = argument.kind == Buffer || argument.kind == Local || argument.kind == SharedPointer;
    const bool mayBeNull = argument.kind == Unset || argument.bytes == std::string(sizeof(void*), '\0');
    return !declaration.name.empty() && isWordCharacter(declaration.name.front()) &&
           (mayBeNull || isPointer == (declaration.type == "*"));
}

} // namespace

std::vector<Declaration> declarationsOf(const LaunchBegun& launch, std::string_view source,
                                        const BuildOptions& options) {
    const Tokens tokens = tokensOf(source);
    std::vector<Declaration> found;
    for (std::size_t i = 0; i + 3 < tokens.size(); ++i) {
        if (tokens[i] != "void" || tokens[i + 1] != launch.kernel || tokens[i + 2] != "(")
            continue;
        const auto candidate = declarationsIn(activeList(std::span(tokens).subspan(i + 3), options), options);
        if (!std::ranges::equal(candidate, launch.arguments, fits))
            continue;
        // Conditions around the whole kernel can offer several.
        if (!found.empty() && found != candidate)
            return {};
        found = candidate;
    }
    return found;
}

} // namespace umatscope
