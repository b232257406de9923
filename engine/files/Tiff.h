#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

#include <ostream>

namespace umatscope {

/// The file offsets of the directories that are pages, which thumbnails and masks are not.
/// A stack that has lost its end is refused as a whole.
std::vector<std::uint64_t> findTiffPages(Input& input);

/// Reads one of those pages, counted from 1.
Decoded readTiff(Input& input, std::span<const std::uint64_t> pages, int page);

/// Holds every depth.
void writeTiff(const Image& image, std::ostream& output);

} // namespace umatscope
