#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace umatscope {

/// C stands for all compiled languages.
enum class SourceSyntax : std::uint8_t { C, Python };

/// A whole source file without its comments, and with "…" for the text of each string, since those can hold addresses
/// and passwords. Every line keeps its number.
std::string withoutPrivateText(std::string_view source, SourceSyntax syntax);

} // namespace umatscope
