#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

/// Both change ASCII letters only, so that the locale has no say.
std::string lowered(std::string_view text);
std::string raised(std::string_view text);

std::string replaced(std::string_view text, std::string_view every, std::string_view by);

/// The non-empty pieces between separators.
std::vector<std::string> split(std::string_view text, char separator);
/// Each line without the spaces at its ends. Empty lines stay, so a line's place is its number less 1.
std::vector<std::string> trimmedLines(std::string_view text);

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// Such as "a, b or c".
std::string listText(std::vector<std::string> pieces, std::string_view lastWord);

/// The number that is the whole text, apart from spaces around it. It can be NaN or infinite.
std::optional<double> numberIn(std::string_view text);

/// Such as "512 B" or "1.5 GiB".
std::string byteText(std::uint64_t bytes);

/// With three significant digits and a decimal point, in µs, ms or s.
std::string pointedDurationText(double ms);

/// Without the white space at both ends.
std::string trimmed(std::string_view text);

/// Cuts a text of more than so many bytes between two characters, and ends it with an ellipsis.
std::string clipped(std::string_view text, std::size_t bytes);

/// Such as "1 program" or "2 programs".
std::string counted(std::size_t count, std::string_view noun);

/// With U+FFFD for the bytes that are not UTF-8.
std::string asUtf8(std::string_view bytes);

/// Text as a quoted cell of CSV that no spreadsheet takes for a formula.
std::string textCell(std::string_view text);

} // namespace umatscope
