#pragma once

#include "engine/files/tiff/StackDescription.h"
#include <string_view>

namespace umatscope {

bool isOme(std::string_view description);

/// Reads the OME-XML of the file of that name, which has so many pages. The XML can describe a whole set of files.
/// What cannot be understood becomes a notice.
StackDescription describeOme(std::string_view xml, int pages, std::string_view fileName);

} // namespace umatscope
