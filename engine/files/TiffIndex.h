#pragma once

#include "engine/files/ImageJ.h"
#include "engine/files/Input.h"

namespace umatscope {

/// Where the pages of a TIFF lie, and what they are.
struct TiffIndex {
    /// The file offsets of the directories that are pages, which thumbnails and masks are not.
    std::vector<std::uint64_t> directories;
    int pages = 0;
    /// Beyond 4 GiB, ImageJ gives only the first page a directory. The others follow its pixels, this far apart.
    std::uint64_t pageBytes = 0;
    std::optional<ImageJDescription> imageJ;
    StackDescription stack;

    /// A stack that has lost its end is refused as a whole.
    static TiffIndex of(Input& input);
};

} // namespace umatscope
