#pragma once

#include "engine/base/Files.h"

#include <QString>

namespace umatscope {

/// The text of a .cl file with plain line feeds. It may be UTF-8, UTF-16 with a byte order mark, or Latin-1.
/// Throws Error, naming the file and the cause.
QString readKernelFile(const Path& path);

} // namespace umatscope
