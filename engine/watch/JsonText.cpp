#include "engine/watch/JsonText.h"

#include <nlohmann/json.hpp>

namespace umatscope {

std::string jsonString(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace umatscope
