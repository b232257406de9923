#pragma once

#include <iostream>

namespace umatscope {

class Input;

// What libtiff cannot do, and is done on a TIFF's own bytes.

/// Whether the first directory has that tag. It also answers for a file that libtiff refuses.
bool hasTiffTag(Input& input, int tag);

/// Makes a stack of frames that TiffWriter has begun end after so many pages, also in ImageJ's description. The file
/// does not grow by that.
void endTiffAfter(std::iostream& file, int pages);

} // namespace umatscope
