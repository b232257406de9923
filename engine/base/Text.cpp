#include "engine/base/Text.h"
#include "engine/base/Json.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <locale>
#include <ranges>

namespace umatscope {

std::string lowered(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    }
    return result;
}

std::string raised(std::string_view text) {
    std::string result(text);
    std::ranges::transform(text, result.begin(), [](char c) { return std::toupper(c, std::locale::classic()); });
    return result;
}

std::string replaced(std::string_view text, std::string_view every, std::string_view by) {
    std::string result;
    for (std::size_t at = 0; (at = text.find(every)) != std::string_view::npos; text.remove_prefix(at + every.size()))
        result.append(text.substr(0, at)).append(by);
    return result.append(text);
}

std::vector<std::string> trimmedLines(std::string_view text) {
    std::vector<std::string> lines;
    for (const auto line : std::views::split(text, '\n'))
        lines.push_back(trimmed(std::string(line.begin(), line.end())));
    return lines;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> pieces;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find(separator), text.size());
        if (length > 0)
            pieces.emplace_back(text.substr(0, length));
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string result;
    for (const std::string& piece : pieces) {
        if (&piece != pieces.data())
            result += separator;
        result += piece;
    }
    return result;
}

std::string listText(std::vector<std::string> pieces, std::string_view lastWord) {
    if (pieces.size() < 2)
        return join(pieces, "");
    const std::string last = pieces.back();
    pieces.pop_back();
    return fmt::format("{} {} {}", join(pieces, ", "), lastWord, last);
}

std::string byteText(std::uint64_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    auto value = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; value >= 1024 && unit + 1 < units.size(); ++unit)
        value /= 1024;
    return fmt::format("{:.{}f} {}", value, unit == 0 ? 0 : 1, units[unit]);
}

std::optional<double> numberIn(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" +")));
    text.remove_suffix(text.size() - (text.find_last_not_of(" \r\n") + 1));
    double number = 0;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
    return status == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::string pointedDurationText(double ms) {
    const double value = ms >= 1000 ? ms / 1000 : ms >= 1 ? ms : ms * 1000;
    return fmt::format("{:.{}f} {}", value,
                       value >= 100  ? 0
                       : value >= 10 ? 1
                                     : 2,
                       ms >= 1000 ? "s"
                       : ms >= 1  ? "ms"
                                  : "µs");
}

std::string trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return std::string(text.substr(0, text.find_last_not_of(blanks) + 1));
}

std::string clipped(std::string_view text, std::size_t bytes) {
    if (text.size() <= bytes)
        return std::string(text);
    while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xc0U) == 0x80)
        --bytes;
    return std::string(text.substr(0, bytes)) + "…";
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with("ch") ? "es" : "s");
}

std::string textCell(std::string_view text) {
    const bool looksLikeFormula = text.find_first_of("=+-@\t\r") == 0;
    return (looksLikeFormula ? "\"'" : "\"") + replaced(asUtf8(text), "\"", "\"\"") + '"';
}

std::string asUtf8(std::string_view bytes) {
    return Json::parse(jsonText(bytes));
}

} // namespace umatscope
