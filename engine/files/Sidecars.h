#pragma once

#include "engine/base/Files.h"

#include <vector>

namespace umatscope {

/// What the files beside an image say about it, none of which are read: a world file, and GDAL's .aux.xml and .msk.
std::vector<std::string> sidecarNotices(const Path& image);

/// Those of GDAL's files that lie beside an image: its .aux.xml, .msk and .ovr.
std::vector<Path> sidecarsOf(const Path& image);

} // namespace umatscope
