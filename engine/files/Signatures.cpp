#include "engine/files/Signatures.h"

#include "engine/files/Endian.h"
#include "engine/files/ImageWriter.h"

#include <algorithm>

namespace umatscope {
namespace {

using namespace std::string_view_literals;

bool hasAt(std::string_view start, std::size_t offset, std::string_view mark) {
    return start.size() > offset && start.substr(offset).starts_with(mark);
}

struct ForeignFormat {
    std::size_t offset;
    std::string_view mark;
    std::string_view name;
    std::string_view conversion;
};

constexpr std::string_view withBioFormats = "Bio-Formats, as in: bfconvert FILE result.ome.tif";
constexpr std::array foreignFormats{
    ForeignFormat{0, "ZISRAWFILE", "a Zeiss CZI file", withBioFormats},
    ForeignFormat{0, "\xda\xce\xbe\x0a", "a Nikon ND2 file", withBioFormats},
    ForeignFormat{0, "\x70\0\0\0"sv, "a Leica LIF file", withBioFormats},
    ForeignFormat{2, "ics_version", "an ICS file", withBioFormats},
    ForeignFormat{3, "ics_version", "an ICS file", withBioFormats},
    ForeignFormat{128, "DICM", "a DICOM file", withBioFormats},
    ForeignFormat{0, ".RMF", "a RealMedia video", "FFmpeg, as in: ffmpeg -i FILE -c:v ffv1 result.mkv"},
    ForeignFormat{0, "%PDF-", "a PDF", "Poppler, as in: pdftoppm -r 300 -png FILE page"},
};

const ForeignFormat* foreignFormatOf(std::string_view start) {
    const auto* found = std::ranges::find_if(
        foreignFormats, [&](const ForeignFormat& format) { return hasAt(start, format.offset, format.mark); });
    return found == foreignFormats.end() ? nullptr : found;
}

std::string refusalWith(std::string_view name, std::string_view conversion) {
    return "it is " + std::string(name) + ", which does not open here. Convert it with " + std::string(conversion);
}

/// HEIC and AVIF share their container with MP4, and its first box lists what a file conforms to.
bool namesStillBrand(std::string_view start) {
    const std::string_view box = start.substr(0, static_cast<unsigned char>(start[3]));
    return std::ranges::any_of(std::array{"mif1", "mif2", "msf1", "heic", "heix", "avif", "avis", "crx "},
                               [&](const char* brand) { return box.find(brand) != std::string_view::npos; });
}

/// Empty unless it is a regular file.
std::string startOf(const Path& path) {
    if (std::error_code ignored; !is_regular_file(path, ignored))
        return {};
    std::string start(signatureBytes, 0);
    start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    return start;
}

} // namespace

Format formatOf(std::string_view start) {
    const auto startsWithAny = [&](std::initializer_list<std::string_view> marks) {
        return std::ranges::any_of(marks, [&](std::string_view mark) { return start.starts_with(mark); });
    };
    if (start.starts_with("\x89PNG"))
        return Format::Png;
    if (start.starts_with("\xff\xd8"))
        return Format::Jpeg;
    if (start.size() >= 3 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
        " \t\r\n#"sv.find(start[2]) != std::string_view::npos)
        return Format::Pnm;
    if (startsWithAny({"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}))
        return Format::Tiff;
    // Motion JPEG 2000 starts like a still image.
    if (hasAt(start, 4, "jP  ") && hasAt(start, 16, "ftypmj"))
        return Format::Video;
    if (hasAt(start, 4, "jP  ") || start.starts_with("\xff\x4f\xff\x51"))
        return Format::Jpeg2000;
    if (startsWithAny({"GIF87a", "GIF89a"}))
        return Format::Gif;
    if (start.starts_with("RIFF") && hasAt(start, 8, "WEBP"))
        return Format::Webp;
    if (constexpr std::array headerSizes{12U, 40U, 52U, 56U, 64U, 108U, 124U};
        start.starts_with("BM") && std::ranges::count(headerSizes, numberAt<std::uint32_t>(start, 14)) > 0)
        return Format::Bmp;
    if (hasAt(start, 4, "ftyp"))
        return namesStillBrand(start) ? Format::Heif : Format::Video;
    if (startsWithAny(
            {"\x1a\x45\xdf\xa3", "FLV\x01", "OggS", "YUV4MPEG2", "DKIF", "\x30\x26\xb2\x75", "\0\0\x01\xba"sv}) ||
        (start.starts_with("RIFF") && hasAt(start, 8, "AVI ")) || hasAt(start, 4, "moov") || hasAt(start, 4, "mdat"))
        return Format::Video;
    return foreignFormatOf(start) != nullptr ? Format::Foreign : Format::Unknown;
}

std::string refusalOf(std::string_view start) {
    if (const ForeignFormat* format = foreignFormatOf(start))
        return refusalWith(format->name, format->conversion);
    return "it is not an image in a format that opens here (PNG, JPEG, TIFF, PGM/PPM/PBM, BMP, GIF, WebP, JPEG 2000, "
           "HEIC, AVIF), nor a video";
}

std::string refusalForBioFormats(std::string_view name) {
    return refusalWith(name, withBioFormats);
}

Format formatOf(std::string_view start, const Path& name) {
    const Format format = formatOf(start);
    // A stream of JPEGs starts as a photograph does.
    const bool mayBeVideo =
        format == Format::Jpeg ? extensionOf(name).starts_with("mjp") : format == Format::Unknown && !start.empty();
    return mayBeVideo && std::ranges::count(videoExtensions, '.' + extensionOf(name)) > 0 ? Format::Video : format;
}

bool isVideoFile(const Path& path) {
    return formatOf(startOf(path), path) == Format::Video;
}

bool isImageFile(const Path& path) {
    const std::string start = startOf(path);
    return formatOf(start, path) != Format::Unknown ||
           (!start.empty() && std::ranges::count(imageExtensions, '.' + extensionOf(path)) > 0);
}

} // namespace umatscope
