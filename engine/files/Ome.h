#pragma once

#include "engine/files/StackDescription.h"
#include <string_view>

namespace umatscope {

bool isOme(std::string_view description);

/// Reads the OME-XML of a file that has so many pages. What cannot be understood becomes a notice.
StackDescription describeOme(std::string_view xml, int pages);

} // namespace umatscope
