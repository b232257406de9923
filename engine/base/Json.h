#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace umatscope {

using Json = nlohmann::json;

/// On one line, or with that indent. Bytes that are not UTF-8 become U+FFFD, and a whole number has no point.
std::string jsonText(Json json, int indent = -1);

/// Null for an empty text.
inline Json textOrNull(std::string_view text) {
    return text.empty() ? Json() : Json(text);
}

/// Null unless `json` is an object with that key.
inline const Json& memberOf(const Json& json, const char* key) {
    static const Json none;
    const auto found = json.find(key);
    return found != json.end() ? *found : none;
}

} // namespace umatscope
