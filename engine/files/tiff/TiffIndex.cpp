#include "engine/files/tiff/TiffIndex.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/files/Signatures.h"
#include "engine/files/tiff/Ome.h"
#include "engine/files/tiff/TiffBytes.h"
#include "engine/files/tiff/TiffMetadata.h"
#include <fmt/format.h>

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

std::pair<std::uint32_t, std::uint32_t> sizeOf(const TiffFile& file) {
    return {file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)};
}

std::uint32_t kindOf(const TiffFile& file) {
    return file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

std::vector<std::uint64_t> subdirectoriesOf(const TiffFile& file) {
    std::uint16_t count = 0;
    std::uint64_t* offsets = nullptr;
    TIFFGetField(file.get(), TIFFTAG_SUBIFD, &count, &offsets);
    return {offsets, offsets + count};
}

/// Follows the chain of directories for as long as they are whole.
class DirectoryWalk {
public:
    explicit DirectoryWalk(Input& input) : m_input(input) {
        TiffFile file(input);
        try {
            for (take(file); TIFFLastDirectory(file.get()) == 0; take(file)) {
                file.forgetFailure();
                if (TIFFReadDirectory(file.get()) == 0)
                    throw file.failure();
            }
            if (input.hasHitEnd())
                throw input.failure({});
        } catch (const Error& error) {
            input.throwIfStopped();
            // A lone page that has lost some of its tags cannot be trusted.
            if (pages.empty() || (pages.size() == 1 && m_hasLostFirstTags))
                throw;
            fault = error.what();
        }
        if (pages.empty() && m_hasSubImages)
            throw unsupportedForm("a camera's raw file, of which only the preview is plain TIFF");
        if (pages.empty())
            pages = m_previews;
    }

    std::vector<std::uint64_t> pages;
    std::map<std::uint64_t, std::uint64_t> masks;
    bool hasPreviews() const { return !m_previews.empty(); }
    /// Why the walk ended early, if it did.
    std::string fault;

private:
    void take(const TiffFile& file) {
        requireStoredWithin(file, m_input.size());
        if (file.hasLostPalette() && m_input.hasHitEnd())
            throw Input::cutShort();
        const std::uint64_t offset = TIFFCurrentDirOffset(file.get());
        const std::vector<std::uint64_t> subdirectories = subdirectoriesOf(file);
        m_hasSubImages = m_hasSubImages || !subdirectories.empty();
        if (kindOf(file) != 0) {
            m_previews.push_back(offset);
            if (isMaskOfLastPage(file))
                masks.emplace(pages.back(), offset);
            return;
        }
        m_hasLostFirstTags = m_hasLostFirstTags || (pages.empty() && m_input.hasHitEnd());
        m_pageSize = sizeOf(file);
        // A mask comes before a page's reduced levels. Without it the page is not whole.
        std::optional<TiffFile> below;
        if (!subdirectories.empty())
            below.emplace(m_input, subdirectories.front());
        if (below && kindOf(*below) == FILETYPE_MASK)
            requireStoredWithin(*below, m_input.size());
        pages.push_back(offset);
        if (below && isMaskOfLastPage(*below))
            masks.emplace(offset, subdirectories.front());
    }

    bool isMaskOfLastPage(const TiffFile& file) const {
        return !pages.empty() && kindOf(file) == FILETYPE_MASK && sizeOf(file) == m_pageSize;
    }

    Input& m_input;
    std::vector<std::uint64_t> m_previews;
    std::pair<std::uint32_t, std::uint32_t> m_pageSize;
    bool m_hasSubImages = false;
    bool m_hasLostFirstTags = false;
};

/// The bytes of a page whose strips are uncompressed and lie in one piece. Otherwise 0.
std::uint64_t bytesInOnePiece(const TiffFile& file) {
    TIFF* tiff = file.get();
    const std::uint64_t start = TIFFGetStrileOffset(tiff, 0);
    if (file.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE || TIFFIsTiled(tiff) != 0)
        return 0;
    std::uint64_t bytes = 0;
    for (std::uint32_t strip = 0; strip < TIFFNumberOfStrips(tiff); bytes += TIFFGetStrileByteCount(tiff, strip++)) {
        if (TIFFGetStrileOffset(tiff, strip) != start + bytes)
            return 0;
    }
    return bytes;
}

/// ImageJ puts all pixels behind the first directory, and the other directories, if any, at the end.
void findPagesWithoutDirectory(Input& input, const TiffFile& first, TiffIndex& index) {
    const std::uint64_t bytes = bytesInOnePiece(first);
    const std::uint64_t start = TIFFGetStrileOffset(first.get(), 0);
    if (bytes == 0 || start < TIFFCurrentDirOffset(first.get()) ||
        (index.pages > 1 && TIFFGetStrileOffset(TiffFile(input, index.directories[1]).get(), 0) != start + bytes))
        return;
    index.pageBytes = bytes;
    index.pages = static_cast<int>(std::min<std::uint64_t>(index.imageJ->images(), (input.size() - start) / bytes));
}

/// The planes of a MetaMorph stack, or of a series that tifffile has "truncated" to one directory. Otherwise it is 1.
double planesOfOneDirectory(const TiffFile& file, std::string_view description) {
    // It has an entry for each plane.
    constexpr std::uint32_t uic2Tag = 33629;
    if (const std::size_t planes = file.rawList(uic2Tag, TIFF_RATIONAL).second; planes > 0)
        return static_cast<double>(planes);
    const Json series = description.starts_with(R"({"shape")") ? Json::parse(description, nullptr, false) : Json();
    if (memberOf(series, "truncated") != true)
        return 1;
    double samples = 1;
    for (const Json& length : memberOf(series, "shape"))
        samples *= length.is_number() ? length.get<double>() : 0;
    const auto [width, height] = sizeOf(file);
    return samples / width / height / file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
}

/// Those planes follow the pixels of the first, up to its directory or the file's end.
void findFurtherPlanes(const Input& input, const TiffFile& first, double planes, TiffIndex& index) {
    const std::uint64_t start = TIFFGetStrileOffset(first.get(), 0);
    const std::uint64_t end = index.directories.front() > start ? index.directories.front() : input.size();
    index.pageBytes = bytesInOnePiece(first);
    const std::uint64_t stored = index.pageBytes > 0 ? (end - start) / index.pageBytes : 1;
    index.pages = std::max(1, saturate<int>(std::min(planes, static_cast<double>(stored))));
    if (index.pages < planes)
        index.stack.notices.push_back(
            fmt::format("Only {} of the stack's {:.0f} planes can be read, since {}.", index.pages, planes,
                        index.pageBytes > 0 ? "the file is cut short"
                                            : "they are compressed. Convert it with Bio-Formats' bfconvert"));
}

DirectoryWalk walkOrRefuse(Input& input) {
    constexpr int zeissInfoTag = 34412;
    try {
        return DirectoryWalk(input);
    } catch (const Error&) {
        // An LSM stores the depths of two channels in a way that TIFF does not allow.
        if (!input.hasHitEnd() && hasTiffTag(input, zeissInfoTag))
            throw Error(refusalForBioFormats("a Zeiss LSM file that is no valid TIFF"));
        throw;
    }
}

/// Aperio's description has such fields as "|MPP = 0.499|", the microns of a pixel.
std::optional<PixelSize> slidePixelSize(std::string_view description) {
    constexpr std::string_view key = "MPP =";
    for (const std::string& field : split(description, '|')) {
        if (const double microns = field.starts_with(key) ? numberIn(field.substr(key.size())).value_or(0) : 0;
            microns > 0)
            return PixelSize::of(microns, microns, "µm");
    }
    return std::nullopt;
}

std::vector<std::string> labelsOf(const TiffFile& file) {
    constexpr std::uint32_t lengthsTag = 50838;
    constexpr std::uint32_t blocksTag = 50839;
    const std::vector<char> blocks = file.list<char>(blocksTag, TIFF_BYTE);
    return imageJLabels({blocks.data(), blocks.size()}, file.list<std::uint32_t>(lengthsTag, TIFF_LONG));
}

} // namespace

TiffIndex TiffIndex::of(Input& input, std::string_view fileName) {
    DirectoryWalk walk = walkOrRefuse(input);
    TiffIndex index{walk.pages, walk.masks, static_cast<int>(walk.pages.size()), 0, walk.hasPreviews()};
    const TiffFile first(input, index.directories.front());
    const std::string_view description = first.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    index.imageJ = ImageJDescription::parse(description);
    if (index.imageJ) {
        if (index.imageJ->images() > index.pages)
            findPagesWithoutDirectory(input, first, index);
        const bool lacksPages = index.pages < index.imageJ->images();
        if (lacksPages && index.pageBytes > 0 && index.pages > 1)
            walk.fault = Input::cutShort().what();
        index.stack =
            index.imageJ->describe({index.pages, first.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
                                    lacksPages && !walk.fault.empty(), resolutionTags(first), labelsOf(first)});
    } else if (isOme(description)) {
        index.stack = describeOme(description, index.pages, fileName);
    } else if (description.starts_with("Aperio")) {
        // Its other directories are the thumbnail, the reduced levels and photographs of the slide, often unmarked.
        index.pages = 1;
        index.stack.pixelSize = slidePixelSize(description);
    } else if (const double planes = planesOfOneDirectory(first, description); planes >= 2 && index.pages == 1) {
        findFurtherPlanes(input, first, planes, index);
    }
    if (!walk.fault.empty())
        index.stack.notices.push_back(
            fmt::format("Only {} whole page{} read, since {}. What followed is lost, and that can be metadata too.",
                        index.pages, index.pages == 1 ? " is" : "s are", walk.fault));
    return index;
}

} // namespace umatscope
