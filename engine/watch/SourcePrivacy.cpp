#include "engine/watch/SourcePrivacy.h"

#include "engine/base/Text.h"
#include "engine/userkernel/source/SourceText.h"

#include <algorithm>

namespace umatscope {
namespace {

/// Such as the "rb" of rb"text", or the "1" of 1'000.
std::string_view wordBefore(std::string_view source, std::size_t place) {
    std::size_t start = place;
    while (start > 0 && isWordCharacter(source[start - 1]))
        --start;
    return source.substr(start, place - start);
}

std::size_t placeAfter(std::string_view source, std::string_view end, std::size_t from) {
    const std::size_t found = source.find(end, from);
    return found == std::string_view::npos ? source.size() : found + end.size();
}

/// The place after `end`, where a backslash hides the next character. Unless it `spansLines`, a line's end serves too.
std::size_t endOfEscaped(std::string_view source, std::size_t at, std::string_view end, bool spansLines) {
    for (; at < source.size() && (spansLines || source[at] != '\n'); ++at) {
        if (!end.empty() && source.substr(at).starts_with(end))
            return at + end.size();
        if (source[at] == '\\')
            at += source.substr(at + 1).starts_with("\r\n") ? 2 : 1;
    }
    return std::min(at, source.size());
}

std::size_t endOfCString(std::string_view source, std::size_t quote) {
    const std::string_view prefix = wordBefore(source, quote);
    const std::size_t bracket = source.find('(', quote);
    if (source[quote] == '"' && prefix.ends_with('R') && prefix.size() <= 3 && bracket != std::string_view::npos)
        return placeAfter(source, ')' + std::string(source.substr(quote + 1, bracket - quote - 1)) + '"', bracket);
    return endOfEscaped(source, quote + 1, source.substr(quote, 1), false);
}

/// Within the braces of an f-string, further strings can use its own quotes.
std::size_t endOfPythonString(std::string_view source, std::size_t quote, int nesting = 0) {
    constexpr int deepestNesting = 100;
    const std::string triple(3, source[quote]);
    const std::string_view end = source.substr(quote, source.substr(quote).starts_with(triple) ? 3 : 1);
    const std::string prefix = lowered(wordBefore(source, quote));
    if (std::ranges::count(std::array{"f", "rf", "fr", "t", "rt", "tr"}, prefix) == 0 || nesting > deepestNesting)
        return endOfEscaped(source, quote + end.size(), end, end.size() == 3);
    int braces = 0;
    for (std::size_t at = quote + end.size(); at < source.size();) {
        const std::string_view rest = source.substr(at);
        if (braces == 0 && rest.starts_with(end))
            return at + end.size();
        if (braces > 0 && (rest.front() == '"' || rest.front() == '\'')) {
            at = endOfPythonString(source, at, nesting + 1);
        } else if ((braces == 0 && rest.starts_with("{{")) || (rest.front() == '\\' && !rest.starts_with("\\{"))) {
            at += 2;
        } else {
            braces = std::max(0, braces + (rest.front() == '{' ? 1 : rest.front() == '}' ? -1 : 0));
            ++at;
        }
    }
    return source.size();
}

/// The place after the comment or the string that starts there, or else the same place.
std::size_t endOfPrivateText(std::string_view source, std::size_t at, SourceSyntax syntax) {
    const std::string_view rest = source.substr(at);
    const bool isQuote = rest.front() == '"' || rest.front() == '\'';
    if (syntax == SourceSyntax::Python)
        return isQuote               ? endOfPythonString(source, at)
               : rest.front() == '#' ? std::min(source.size(), source.find('\n', at))
                                     : at;
    if (isQuote) {
        const std::string_view word = wordBefore(source, at);
        const bool partsDigits =
            rest.front() == '\'' && !word.empty() && word != "L" && word != "u" && word != "U" && word != "u8";
        return partsDigits ? at : endOfCString(source, at);
    }
    return rest.starts_with("//")   ? endOfEscaped(source, at, {}, false)
           : rest.starts_with("/*") ? placeAfter(source, "*/", at + 2)
                                    : at;
}

} // namespace

std::string withoutPrivateText(std::string_view source, SourceSyntax syntax) {
    std::string kept;
    for (std::size_t at = 0; at < source.size();) {
        const std::string_view hidden = source.substr(at, endOfPrivateText(source, at, syntax) - at);
        if (hidden.empty()) {
            kept += source[at++];
            continue;
        }
        if (const char first = hidden.front(); first == '"' || first == '\'')
            kept += first + std::string(hidden.size() > 2 ? "…" : "") + first;
        kept.append(std::ranges::count(hidden, '\n'), '\n');
        at += hidden.size();
    }
    return kept;
}

} // namespace umatscope
