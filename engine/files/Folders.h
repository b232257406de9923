#pragma once

#include "engine/platform/Files.h"

#include <vector>

namespace umatscope {

/// "scan2" comes before "scan10", as in a file manager, whatever the case and the locale.
bool comesBefore(const std::string& first, const std::string& second);
/// The names in a folder that have an image's extension and are not hidden, in that order.
std::vector<std::string> imagesIn(const Path& folder, bool takesVideos = false);
/// A sentence that names the other files in it, which a batch skips. Empty if there are none.
std::string skippedText(const Path& folder, bool takesVideos = false, bool namesOptions = false);

} // namespace umatscope
