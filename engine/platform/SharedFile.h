#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace umatscope {

/// Maps a file that several processes read and write, and makes it of zeros if it is missing. It is null on failure.
/// The watch's layer uses it too, so it never throws.
std::shared_ptr<void> mapSharedFile(const std::string& path, std::size_t bytes);

} // namespace umatscope
