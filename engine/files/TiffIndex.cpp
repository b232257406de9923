#include "engine/files/TiffIndex.h"

#include "engine/files/Ome.h"
#include "engine/files/TiffMetadata.h"

namespace umatscope {

namespace {

void requireStoredWithin(const TiffFile& file, std::uint64_t fileSize) {
    TIFF* tiff = file.get();
    const std::uint32_t chunks = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (std::uint32_t i = 0; i < chunks; ++i) {
        const std::uint64_t offset = TIFFGetStrileOffset(tiff, i);
        if (offset > fileSize || TIFFGetStrileByteCount(tiff, i) > fileSize - offset)
            throw Input::cutShort();
    }
}

std::vector<std::uint64_t> findDirectories(Input& input, bool& hasMask) {
    TiffFile file(input);
    std::vector<std::uint64_t> pages;
    std::vector<std::uint64_t> previews;
    bool hasSubImages = false;
    for (;;) {
        requireStoredWithin(file, input.size());
        const bool isPage =
            (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
        hasMask = hasMask || (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_MASK) != 0;
        (isPage ? pages : previews).push_back(TIFFCurrentDirOffset(file.get()));
        std::uint16_t count = 0;
        std::uint64_t* offsets = nullptr;
        hasSubImages = hasSubImages || TIFFGetField(file.get(), TIFFTAG_SUBIFD, &count, &offsets) != 0;
        if (TIFFLastDirectory(file.get()) != 0)
            break;
        file.forgetFailure();
        if (TIFFReadDirectory(file.get()) == 0)
            throw file.failure();
    }
    // libtiff skips a tag that it cannot read, and would show a palette's indices as grey.
    if (input.hasHitEnd())
        throw input.failure({});
    if (pages.empty() && hasSubImages)
        throw unsupportedForm("a camera's raw file, of which only the preview is plain TIFF");
    return pages.empty() ? previews : pages;
}

/// The bytes of a page whose strips lie in one piece, if the file has room for so many of them. Otherwise 0.
std::uint64_t bytesOfEach(const TiffFile& file, int images, std::uint64_t fileSize) {
    TIFF* tiff = file.get();
    if (file.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE || TIFFIsTiled(tiff) != 0)
        return 0;
    const std::uint64_t start = TIFFGetStrileOffset(tiff, 0);
    std::uint64_t bytes = 0;
    for (std::uint32_t strip = 0; strip < TIFFNumberOfStrips(tiff); bytes += TIFFGetStrileByteCount(tiff, strip++)) {
        if (TIFFGetStrileOffset(tiff, strip) != start + bytes)
            return 0;
    }
    return bytes <= (fileSize - start) / images ? bytes : 0;
}

std::vector<std::string> labelsOf(const TiffFile& file) {
    constexpr std::uint32_t lengthsTag = 50838;
    constexpr std::uint32_t blocksTag = 50839;
    const std::vector<char> blocks = file.list<char>(blocksTag, TIFF_BYTE);
    return imageJLabels({blocks.data(), blocks.size()}, file.list<std::uint32_t>(lengthsTag, TIFF_LONG));
}

} // namespace

TiffIndex TiffIndex::of(Input& input) {
    bool hasMask = false;
    TiffIndex index{findDirectories(input, hasMask)};
    index.pages = static_cast<int>(index.directories.size());
    const TiffFile first(input, index.directories.front());
    const std::string_view description = first.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    index.imageJ = ImageJDescription::parse(description);
    if (index.imageJ && index.pages == 1 && index.imageJ->images() > 1) {
        index.pageBytes = bytesOfEach(first, index.imageJ->images(), input.size());
        index.pages = index.pageBytes > 0 ? index.imageJ->images() : 1;
    }
    if (index.imageJ)
        index.stack = index.imageJ->describe(index.pages, resolutionTags(first), labelsOf(first));
    else if (isOme(description))
        index.stack = describeOme(description, index.pages);
    if (hasMask)
        index.stack.notices.emplace_back(
            "The file's mask of valid pixels is not used. A no-data value can take its place.");
    return index;
}

} // namespace umatscope
