#include "engine/capture/Variation.h"

#include <algorithm>

namespace umatscope {
namespace {

bool namesAxis(std::string_view name, std::size_t axis) {
    constexpr std::array<std::array<std::string_view, 7>, 2> endings{
        {{"0", "X", "x", "_W", "_w", "WIDTH", "width"}, {"1", "Y", "y", "_H", "_h", "HEIGHT", "height"}}};
    return std::ranges::any_of(endings.at(axis), [&](std::string_view ending) { return name.ends_with(ending); });
}

} // namespace

BuildOptions overriding(BuildOptions original, const BuildOptions& added) {
    std::erase_if(original,
                  [&](const std::string& option) { return definedValue(Define::of(option).name, added).has_value(); });
    original.insert(original.end(), added.begin(), added.end());
    return original;
}

std::vector<std::string> tiedLocalSize(const BuildOptions& added, const BuildOptions& original, const NdRange& range) {
    const std::vector before{std::to_string(range.local[0]),
                             std::to_string(std::max<std::uint64_t>(1, range.local[1]))};
    std::vector sides = before;
    for (const std::string& option : added) {
        const std::string_view name = Define::of(option).name;
        for (const std::size_t axis : {0, 1}) {
            const bool isOfAxis = namesAxis(name, axis) || (before.at(1 - axis) == "1" && !namesAxis(name, 1 - axis));
            if (range.local.at(axis) > 1 && isOfAxis && definedValue(name, original) == before[axis])
                sides[axis] = name;
        }
    }
    return sides != before ? sides : std::vector<std::string>();
}

std::uint64_t launchedWidthAmong(const std::vector<std::uint32_t>& numbers, const NdRange& range) {
    // These are the multiples of cv::ocl::Kernel::run for a launch without a local size.
    const NdRange::Sizes multiples =
        range.hasLocal() ? range.local : NdRange::Sizes{range.dimensions == 1 ? 64U : 256U, 8};
    const auto roundsUp = [&](std::uint64_t number, std::size_t axis) {
        return number > 0 && range.global.at(axis) - number < multiples.at(axis);
    };
    const auto isRows = [&](std::size_t index) {
        return index < numbers.size() && std::ranges::any_of(std::array{1U, 2U, 4U, 8U}, [&](std::uint64_t each) {
                   return roundsUp((numbers[index] + each - 1) / each, 1);
               });
    };
    for (const std::size_t side : {SIZE_MAX, std::size_t{1}}) {
        for (std::size_t index = numbers.size(); index-- > 0;) {
            if (roundsUp(numbers[index], 0) && (range.dimensions == 1 || isRows(index + side)))
                return numbers[index];
        }
    }
    return range.global[0];
}

std::optional<NdRange> variedRange(NdRange range, WorkSize item, std::optional<WorkSize> local) {
    if (range.dimensions == 1 && ((local && local->y > 1) || item.y > 1))
        return std::nullopt;
    if (local)
        range.local = {local->x, range.dimensions > 1 ? local->y : 0,
                       range.dimensions > 2 ? std::max<std::uint64_t>(1, range.local[2]) : 0};
    for (std::size_t axis = 0; axis < std::min<std::uint64_t>(2, range.dimensions); ++axis) {
        const std::uint64_t group = std::max<std::uint64_t>(1, range.local.at(axis));
        const std::uint64_t covered = group * (axis == 0 ? item.x : item.y);
        range.global.at(axis) = (range.global.at(axis) + covered - 1) / covered * group;
    }
    return range;
}

} // namespace umatscope
