#pragma once

#include "engine/files/Input.h"
#include "engine/files/tiff/ImageJ.h"

namespace umatscope {

/// Where the pages of a TIFF lie, and what they are.
struct TiffIndex {
    /// The file offsets of the directories that are pages, which thumbnails and masks are not.
    std::vector<std::uint64_t> directories;
    /// By a page's directory, that of the mask of its valid pixels.
    std::map<std::uint64_t, std::uint64_t> masks;
    int pages = 0;
    /// MetaMorph, and beyond 4 GiB ImageJ, give only the first page a directory. The others follow its pixels, this far
    /// apart.
    std::uint64_t pageBytes = 0;
    /// Whether thumbnails or masks lie among the pages' directories.
    bool hasPreviews = false;
    std::optional<ImageJDescription> imageJ;
    StackDescription stack;

    /// A stack that has lost its end gives the pages that are whole, with a notice. OME refers to a file by its name.
    static TiffIndex of(Input& input, std::string_view fileName);
};

} // namespace umatscope
