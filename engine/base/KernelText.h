#pragma once

#include "engine/platform/Files.h"

#include <string>

namespace umatscope {

inline constexpr std::uint64_t mostKernelBytes = 4 << 20;

/// The text of a kernel's file with plain line ends and spaces, and without a byte order mark. Throws Error, naming the
/// file, if it is no text.
std::string plainKernelText(std::string_view utf8, const Path& path);

} // namespace umatscope
