#pragma once

#include "engine/userkernel/probing/Instrumented.h"

namespace umatscope {

/// The layout of the log of kernels/probe.cl, in words of 64 bits.
namespace probelog {
inline constexpr std::size_t headWords = 8;
inline constexpr std::size_t keptValues = 5;
inline constexpr std::size_t mostLanes = 16;
inline constexpr std::size_t slotWords = 3 + (keptValues + 1) * mostLanes;
} // namespace probelog

/// Puts the slots of one work-item's log into words, with a note for each line that has a site.
std::vector<LineNote> lineNotesOf(const std::vector<ProbeSite>& sites, std::span<const std::uint64_t> slots);

} // namespace umatscope
