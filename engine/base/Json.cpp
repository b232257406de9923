#include "engine/base/Json.h"

#include <cmath>

namespace umatscope {
namespace {

/// Programs that read "thresh" or a size expect an integer where it is one.
void dropPoints(Json& json) {
    constexpr double mostExact = 0x1p53;
    if (json.is_structured()) {
        for (Json& part : json)
            dropPoints(part);
    } else if (const double* number = json.get_ptr<double*>();
               number != nullptr && std::abs(*number) <= mostExact && std::trunc(*number) == *number) {
        json = static_cast<std::int64_t>(*number);
    }
}

} // namespace

std::string jsonText(Json json, int indent) {
    dropPoints(json);
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace umatscope
