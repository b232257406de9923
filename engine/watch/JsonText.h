#pragma once

#include <string>
#include <string_view>

namespace umatscope {

/// As a JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string jsonString(std::string_view text);

/// The same, but null for an empty text.
inline std::string jsonStringOrNull(std::string_view text) {
    return text.empty() ? "null" : jsonString(text);
}

} // namespace umatscope
