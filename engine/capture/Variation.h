#pragma once

#include "engine/trace/BuildOptions.h"
#include "engine/trace/Launch.h"

#include <cstring>

namespace umatscope {

// How an edit changes a launch of someone's program, alike in a replay and inside that program.

/// A define among `added` takes the place of the original one.
BuildOptions overriding(BuildOptions original, const BuildOptions& added);

/// The local size that follows from `added`, if it sets a define that held a side of the original one, as OpenCV's
/// LSIZE0 and LSIZE1 do. It has two numbers or names of defines, and is empty otherwise.
std::vector<std::string> tiedLocalSize(const BuildOptions& added, const BuildOptions& original, const NdRange& range);

/// The work-items along a row that a launch needs. OpenCV rounds its global size up, so that is the last of `numbers`
/// which rounds up to that size and stands beside one for the rows. Without such a number it is the global size.
std::uint64_t launchedWidthAmong(const std::vector<std::uint32_t>& numbers, const NdRange& range);

/// The same for a kernel's arguments, each of which has its `bytes`.
std::uint64_t launchedWidth(const auto& arguments, const NdRange& range) {
    std::vector<std::uint32_t> numbers;
    for (const auto& argument : arguments) {
        if (std::uint32_t& number = numbers.emplace_back(); argument.bytes.size() == sizeof(number))
            std::memcpy(&number, argument.bytes.data(), sizeof(number));
    }
    return launchedWidthAmong(numbers, range);
}

/// With each work-item doing the work of `item` original ones, in whole groups. Nothing if a launch of one dimension
/// would need two.
std::optional<NdRange> variedRange(NdRange range, WorkSize item, std::optional<WorkSize> local);

} // namespace umatscope
