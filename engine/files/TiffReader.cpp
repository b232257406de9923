#include "engine/files/Tiff.h"

#include "engine/files/Palette.h"
#include "engine/files/TiffPixels.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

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

SampleCoding codingOf(const TiffFile& file) {
    const auto format = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    if (format > SAMPLEFORMAT_VOID)
        throw unsupportedForm("complex samples");
    using enum SampleCoding::Kind;
    return {format == SAMPLEFORMAT_IEEEFP ? Float
            : format == SAMPLEFORMAT_INT  ? Signed
                                          : Unsigned,
            file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)};
}

std::uint16_t photometricOf(const TiffFile& file) {
    const bool maybeRgb = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) >= 3;
    const auto photometric =
        file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, maybeRgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    if (photometric == PHOTOMETRIC_SEPARATED)
        throw unsupportedForm("a TIFF in CMYK. Convert it to RGB first");
    if (photometric > PHOTOMETRIC_PALETTE && photometric != PHOTOMETRIC_YCBCR)
        throw unsupportedForm(
            fmt::format("a TIFF that is neither grey, RGB, YCbCr nor a palette (photometric {})", photometric));
    return photometric;
}

/// The colour samples, and then alpha if there is one.
std::vector<TiffChannel> channelsOf(const TiffFile& file, std::uint16_t photometric) {
    const auto samples = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const std::uint16_t colours = photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR ? 3 : 1;
    if (samples < colours)
        throw damagedFile("it has fewer samples than colours");
    SampleCoding colour = codingOf(file);
    colour.spread = photometric != PHOTOMETRIC_PALETTE;
    colour.invert = photometric == PHOTOMETRIC_MINISWHITE;
    std::vector<TiffChannel> channels;
    channels.reserve(colours + 1);
    for (std::uint16_t sample = 0; sample < colours; ++sample)
        channels.push_back({sample, colour});

    std::uint16_t extras = 0;
    std::uint16_t* kinds = nullptr;
    if (photometric != PHOTOMETRIC_PALETTE && photometric != PHOTOMETRIC_YCBCR)
        TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    for (int extra = 0; extra < extras && channels.size() == colours; ++extra) {
        if (const int sample = samples - extras + extra; kinds[extra] != EXTRASAMPLE_UNSPECIFIED && sample >= colours)
            channels.push_back({static_cast<std::uint16_t>(sample), codingOf(file)});
    }
    return channels;
}

Palette paletteOf(const TiffFile& file) {
    const SampleCoding coding = codingOf(file);
    std::uint16_t* red = nullptr;
    std::uint16_t* green = nullptr;
    std::uint16_t* blue = nullptr;
    if (coding.kind != SampleCoding::Kind::Unsigned || coding.bits > 16 ||
        TIFFGetField(file.get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0)
        throw damagedFile("its palette is missing or does not fit its samples");
    Palette palette{.depth = Depth::U16};
    for (int i = 0; i < 1 << coding.bits; ++i)
        palette.colours.push_back({red[i], green[i], blue[i], 0});

    // TIFF stores 16 bits, and writers widen an 8-bit palette in one of three ways.
    for (const int factor : {257, 256, 1}) {
        const auto widened = [factor](int level) { return level % factor == 0 && level / factor <= 255; };
        if (!std::ranges::all_of(palette.colours,
                                 [&](const auto& colour) { return std::ranges::all_of(colour, widened); }))
            continue;
        for (auto& colour : palette.colours)
            std::ranges::transform(colour, colour.begin(), [factor](int level) { return level / factor; });
        palette.depth = Depth::U8;
        break;
    }
    return palette;
}

void requireDecodable(const TiffFile& file) {
    if (const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
        TIFFIsCODECConfigured(compression) == 0)
        throw unsupportedForm(fmt::format("TIFF compression {}", compression));
    if (file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1)
        throw unsupportedForm("a volume TIFF. Save it as a stack of pages");
}

/// Beyond 4 GiB, ImageJ describes only the first image of a stack in TIFF's terms.
int imageJCount(const TiffFile& file) {
    constexpr std::string_view key = "\nimages=";
    const std::string_view description = file.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    int count = 0;
    if (const std::size_t at = description.find(key); description.starts_with("ImageJ=") && at != description.npos)
        std::from_chars(description.data() + at + key.size(), description.data() + description.size(), count);
    return count;
}

} // namespace

std::vector<std::uint64_t> findTiffPages(Input& input) {
    TiffFile file(input);
    std::vector<std::uint64_t> pages;
    std::vector<std::uint64_t> previews;
    bool hasSubImages = false;
    for (;;) {
        requireStoredWithin(file, input.size());
        const bool isPage =
            (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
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

Decoded readTiff(Input& input, std::span<const std::uint64_t> pages, int page) {
    TiffFile file(input);
    Decoded decoded{.pages = static_cast<int>(pages.size())};
    requirePage(page, decoded.pages);
    if (TIFFSetSubDirectory(file.get(), pages[page - 1]) == 0)
        throw file.failure();
    file.forgetFailure();
    requireDecodable(file);

    const std::uint16_t photometric = photometricOf(file);
    const std::vector<TiffChannel> channels = channelsOf(file, photometric);
    const SampleCoding& coding = channels.front().coding;
    const bool isYCbCr = photometric == PHOTOMETRIC_YCBCR;
    if (isYCbCr && coding.depth() != Depth::U8)
        throw unsupportedForm("YCbCr with other than 8 bits a sample");
    decoded.image = Image(checkedShape(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                       file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                                       static_cast<int>(channels.size()), coding.depth()));
    if (isYCbCr)
        readTiffAsRgb(file, decoded.image);
    else if (!readTiffPixels(file, input, channels, decoded.image))
        decoded.notices.emplace_back("The file is sparse, and the parts that it leaves out are read as 0.");
    if (photometric == PHOTOMETRIC_PALETTE)
        decoded.image = applyPalette(decoded.image, paletteOf(file));
    decoded.orientation = file.field<std::uint16_t>(TIFFTAG_ORIENTATION);

    if (const std::size_t samples = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL); samples > channels.size()) {
        decoded.notices.push_back(fmt::format("The file has {} samples a pixel, and only the first {} used.", samples,
                                              channels.size() < 3 ? "one is" : "three are"));
    }
    if (coding.invert && coding.kind == SampleCoding::Kind::Float)
        decoded.notices.emplace_back("The file is min-is-white, so its floats are negated to make larger brighter.");
    if (const int images = imageJCount(file); decoded.pages == 1 && images > 1)
        decoded.notices.push_back(
            fmt::format("ImageJ stored {} images here, but only the first as a TIFF page.", images));
    return decoded;
}

} // namespace umatscope
