#include "engine/recipe/Reading.h"

#include "engine/base/Text.h"
#include <fmt/core.h>

namespace umatscope {

std::optional<NoDataChoice> NoDataChoice::parse(std::string_view text) {
    if (const std::string word = lowered(text); word == "file" || word == "none")
        return NoDataChoice{word == "file"};
    const std::optional<double> number = numberIn(text);
    return number ? std::optional(NoDataChoice{false, number}) : std::nullopt;
}

std::string NoDataChoice::text() const {
    return followsFile ? "file" : value ? fmt::format("{}", *value) : "none";
}

} // namespace umatscope
