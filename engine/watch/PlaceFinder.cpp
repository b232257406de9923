#include "engine/watch/PlaceFinder.h"

#include "engine/base/Bytes.h"
#include "engine/base/Files.h"
#include "engine/base/Json.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

bool isUsers(const SourcePlace& place) {
    const std::string file = Path(place.file).generic_string();
    const auto liesIn = [&](std::string_view folder) { return file.find(folder) != std::string::npos; };
    return place.line > 0 && !place.file.empty() && !isSystemSource(place.file) && !liesIn("/opencv2/") &&
           !liesIn("/CL/") && !liesIn("/include/c++/");
}

/// A template's name follows the type that it returns.
bool isOfLibrary(std::string_view function) {
    const std::string words = ' ' + std::string(function.substr(0, function.find_first_of("<(")));
    const std::string_view name = std::string_view(words).substr(words.rfind(' ') + 1);
    return name.starts_with("cl::") || name.starts_with("std::") || function.starts_with("decltype");
}

/// GCC's column is that of a call's bracket, and Clang's that of its name.
std::string nameCalledAt(std::string_view code, int column) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (column < 1 || column > std::ssize(code))
        return {};
    const std::size_t end = code.find_first_not_of(letters, column - 1);
    if (end == std::string_view::npos || end == 0 || code[end] != '(')
        return {};
    const std::size_t start = code.find_last_not_of(letters, end - 1) + 1;
    return std::string(code.substr(start, end - start));
}

} // namespace

std::string_view lineOfText(std::string_view text, int number) {
    for (; number > 1 && !text.empty(); --number)
        text.remove_prefix(std::min(text.size() - 1, text.find('\n')) + 1);
    return number == 1 ? text.substr(0, text.find_first_of("\r\n")) : std::string_view();
}

std::string sourceText(const Path& file) {
    try {
        return readFile(file, std::uint64_t{4} << 20);
    } catch (const Error&) {
        return {};
    }
}

const PlaceFinder::SourceTexts& PlaceFinder::textsOf(const std::string& file, SourceSyntax syntax) {
    const auto [known, isNew] = m_sources.try_emplace(file);
    if (isNew) {
        known->second.whole = sourceText(file);
        known->second.withoutPrivate = withoutPrivateText(known->second.whole, syntax);
    }
    return known->second;
}

PlaceFinder::Caller PlaceFinder::callerIn(const std::string& packedCallers) {
    std::vector<CodeAddress> callers;
    ByteReader reader(packedCallers);
    reader(callers);
    Caller found;
    const DebugInfo* module = nullptr;
    for (const auto& [file, address] : callers) {
        if (!file.empty() || module == nullptr)
            module = &m_modules.try_emplace(file, file).first->second;
        // The call itself lies before the return address.
        const std::vector<SourcePlace> places = module->placesAt(address - 1);
        if (const auto own = std::ranges::find_if(places, isUsers); own != places.end())
            return {*own};
        const std::string function = module->functionAt(address - 1);
        if (found.function.empty() && !isOfLibrary(function))
            found.function = function.substr(0, function.find('(', function.rfind("namespace)") + 1));
    }
    return found;
}

CallPlace& PlaceFinder::placeOf(const CallStart& start) {
    m_key.assign(start.function)
        .append(1, '\0')
        .append(start.file)
        .append(fmt::format_int(start.line).c_str())
        .append(start.callers);
    const auto [known, isNew] = m_places.try_emplace(m_key);
    CallPlace& place = known->second;
    if (!isNew)
        return place;

    const Caller caller =
        start.callers.empty() ? Caller{{start.file, static_cast<int>(start.line)}} : callerIn(start.callers);
    const SourceTexts& texts =
        textsOf(caller.source.file, start.callers.empty() ? SourceSyntax::Python : SourceSyntax::C);
    place.function = start.function;
    place.file = caller.source.file;
    place.line = place.file.empty() ? 0 : caller.source.line;
    place.caller = caller.function;
    if (const std::string called = nameCalledAt(lineOfText(texts.whole, caller.source.line), caller.source.column);
        start.isFunctionHidden && !called.empty())
        place.function = "cv::" + called;
    else if (start.isFunctionHidden)
        place.function = "cv::(a method)";
    constexpr std::size_t longestCode = 200;
    std::string_view code = lineOfText(texts.withoutPrivate, caller.source.line);
    code = code.substr(0, code.find_last_not_of(" \t") + 1);
    place.code = code.substr(std::min(code.size(), code.find_first_not_of(" \t")), longestCode);
    place.json = fmt::format(R"(,"function":{},"file":{},"line":{})", jsonText(textOrNull(place.function)),
                             jsonText(textOrNull(caller.source.file)),
                             caller.source.file.empty() ? "null" : std::to_string(caller.source.line));
    if (!caller.function.empty())
        place.json += R"(,"caller":)" + jsonText(caller.function);
    return place;
}

} // namespace umatscope
