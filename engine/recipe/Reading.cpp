#include "engine/recipe/Reading.h"

#include "engine/base/Text.h"
#include "engine/ops/Values.h"
#include <fmt/format.h>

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

std::optional<PixelSize> parsePixelSize(std::string_view text) {
    const std::size_t unit = text.find_last_of("0123456789.") + 1;
    const std::vector<std::string> sides = split(replaced(text.substr(0, unit), "×", "x"), 'x');
    if (sides.empty() || sides.size() > 2)
        return std::nullopt;
    const std::optional<PixelSize> size = PixelSize::of(
        numberIn(sides.front()).value_or(0), numberIn(sides.back()).value_or(0), replaced(text.substr(unit), " ", ""));
    return size && Quantity{1, size->unit}.in("m") ? size : std::nullopt;
}

std::string pixelSizeText(const PixelSize& size) {
    return valueText(size.width) + (size.height == size.width ? "" : 'x' + valueText(size.height)) + size.unit;
}

} // namespace umatscope
