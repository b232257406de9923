#pragma once

#include "engine/base/Files.h"
#include "engine/files/Decoded.h"

namespace umatscope {

/// The values of a file that holds a mask or labels, where 0 is the background. A palette's colours only show its
/// indices, unless a later index than 0 is black. Throws Error, naming the file, for a JPEG.
Image labelsIn(const Decoded& decoded, const Path& path);

} // namespace umatscope
