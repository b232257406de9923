#include "engine/files/tiff/TiffReader.h"

#include "engine/files/Palette.h"
#include "engine/files/tiff/TiffPixels.h"

#include <fmt/format.h>

#include "engine/files/tiff/GeoTiff.h"
#include "engine/files/tiff/TiffMetadata.h"
#include "engine/files/webp/Webp.h"
#include "engine/image/Channel.h"
#include <algorithm>

namespace umatscope {
namespace {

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
    const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    const bool isFax = (compression >= COMPRESSION_CCITTRLE && compression <= COMPRESSION_CCITTFAX4) ||
                       compression == COMPRESSION_CCITTRLEW;
    const auto photometric = file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, maybeRgb ? PHOTOMETRIC_RGB
                                                                            : isFax  ? PHOTOMETRIC_MINISWHITE
                                                                                     : PHOTOMETRIC_MINISBLACK);
    if (photometric > PHOTOMETRIC_PALETTE && photometric != PHOTOMETRIC_SEPARATED && photometric != PHOTOMETRIC_YCBCR)
        throw unsupportedForm(
            fmt::format("a TIFF that is neither grey, RGB, CMYK, YCbCr nor a palette (photometric {})", photometric));
    return photometric;
}

/// The colour samples, and then alpha if there is one.
std::vector<TiffChannel> channelsOf(const TiffFile& file, std::uint16_t photometric) {
    const auto samples = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const std::uint16_t colours = photometric == PHOTOMETRIC_RGB || photometric > PHOTOMETRIC_PALETTE ? 3 : 1;
    if (samples < colours)
        throw unsupportedForm("a colour TIFF with fewer than three samples");
    SampleCoding colour = codingOf(file);
    colour.spread = photometric != PHOTOMETRIC_PALETTE;
    colour.invert = photometric == PHOTOMETRIC_MINISWHITE;
    std::vector<TiffChannel> channels;
    channels.reserve(colours + 1);
    for (std::uint16_t sample = 0; sample < colours; ++sample)
        channels.push_back({sample, colour});

    std::uint16_t extras = 0;
    std::uint16_t* kinds = nullptr;
    if (photometric < PHOTOMETRIC_PALETTE)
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
        TIFFIsCODECConfigured(compression) == 0 && !holdsJpeg2000(file))
        throw unsupportedForm(fmt::format("TIFF compression {}", compression));
    if (file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1)
        throw unsupportedForm("a volume TIFF. Save it as a stack of pages");
}

/// ImageJ's LUTs, the inverted one included, only colour the screen.
std::uint16_t withoutLut(std::uint16_t photometric, const TiffFile& file) {
    const bool isLut = photometric == PHOTOMETRIC_PALETTE || photometric == PHOTOMETRIC_MINISWHITE;
    return isLut && file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) >= 8 ? PHOTOMETRIC_MINISBLACK : photometric;
}

std::vector<std::string> bandsOf(const TiffFile& file) {
    return bandNames(file.text(TIFFTAG_GDAL_METADATA), file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL));
}

bool hasChannelPlanes(const TiffIndex& index) {
    return index.stack.axes && (index.stack.axes->channels > 1 || !index.stack.channelNames.front().empty());
}

/// Marks the pixels at which an image of one channel holds the value. False if there is none.
bool markMissing(Decoded& decoded, const Image& samples, double value) {
    Image missing = decoded.missing.empty() ? Image({samples.width(), samples.height()}) : decoded.missing;
    bool hasAny = false;
    visitDepth(samples.depth(), [&]<class T>(T) {
        for (int y = 0; y < samples.height(); ++y) {
            std::ranges::transform(samples.row<T>(y), missing.row<std::uint8_t>(y),
                                   missing.row<std::uint8_t>(y).begin(), [&](T sample, std::uint8_t was) {
                                       hasAny = hasAny || sample == value;
                                       return sample == value ? 255 : was;
                                   });
        }
    });
    if (hasAny)
        decoded.missing = missing;
    return hasAny;
}

/// The no-data tag names a stored value, and a palette or a calibration can give a valid one the same look.
void replaceValues(Decoded& decoded, const Image& shown) {
    if (shown.isSame(decoded.image))
        return;
    decoded.metadata.scale.reset();
    if (const std::optional<double> stored = std::exchange(decoded.metadata.noData, std::nullopt);
        stored && markMissing(decoded, oneChannel(decoded.image, 0), *stored))
        decoded.notices.push_back(fmt::format("Pixels of the stored no-data value {} are left out.", *stored));
    decoded.image = shown;
}

/// GDAL's mask is 0 where there is no data.
void applyMask(Input& input, std::uint64_t directory, Decoded& decoded) {
    TiffFile file(input, directory);
    requireDecodable(file);
    const SampleCoding coding = codingOf(file);
    Decoded mask{Image(checkedShape(decoded.image.width(), decoded.image.height(), 1, coding.depth()))};
    readTiffPixels(file, input, {directory}, {{0, coding}}, mask);
    if (markMissing(decoded, mask.image, 0))
        decoded.notices.emplace_back("The pixels that the file's mask hides are no-data.");
}

/// Finds the page in the file, and says what the pages count.
Decoded locate(const TiffIndex& index, int page, std::string_view channel) {
    const StackDescription& stack = index.stack;
    Decoded decoded{
        .pages = index.pages, .notices = stack.notices, .hasChannelPlanes = hasChannelPlanes(index), .filePage = page};
    if (hasChannelPlanes(index))
        decoded.channelNames = stack.channelNames;
    if (!channel.empty() && hasChannelPlanes(index)) {
        decoded.channel = findChannel(stack.channelNames, channel);
        decoded.axes = {1, stack.axes->slices, stack.axes->frames};
        decoded.pages = stack.axes->slices * stack.axes->frames;
        requirePage(page, decoded.pages);
        decoded.filePage = 1 + stack.pageOf[(page - 1) * stack.axes->channels + decoded.channel - 1];
    } else if (std::ssize(stack.pageOf) == index.pages && std::ranges::is_sorted(stack.pageOf)) {
        decoded.axes = stack.axes;
    } else {
        decoded.hasUnkeptAxes = stack.axes.has_value();
    }
    requirePage(page, decoded.pages);
    return decoded;
}

/// Sets the names of the bands unless there are names already, and narrows `channels` to the one that is wanted. A
/// map's alpha stays behind it.
void chooseBand(const TiffFile& file, std::string_view wanted, std::vector<TiffChannel>& channels, Decoded& decoded) {
    const std::size_t bands = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    if (decoded.channelNames.empty())
        decoded.channelNames = bandsOf(file);
    if (!wanted.empty() && decoded.channel == 0) {
        const int band = findChannel(decoded.channelNames, wanted);
        // See Decoded::colours.
        if (channels.size() >= 3 && band <= 3 && channels.front().coding.depth() == Depth::U8)
            return;
        decoded.channel = band;
        const TiffChannel last = channels.back();
        const bool keepsAlpha = channels.size() % 2 == 0 && last.sample != band - 1 && !placeOf(file).empty();
        channels = {{static_cast<std::uint16_t>(band - 1), band == 1 ? channels.front().coding : codingOf(file)}};
        if (keepsAlpha)
            channels.push_back(last);
    } else if (bands > channels.size()) {
        decoded.notices.push_back(
            fmt::format("The file has {} samples a pixel, and only the first {} used. A channel's number reaches each.",
                        bands, channels.size() < 3 ? "one is" : "three are"));
    }
}

Coding compressionOf(const TiffFile& file, Input& input) {
    const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG)
        return {"JPEG", Coding::Loss::Certain};
    if (compression == COMPRESSION_WEBP) {
        input.seek(TIFFGetStrileOffset(file.get(), 0));
        return webpCodingOf(input.peek(std::min<std::uint64_t>(TIFFGetStrileByteCount(file.get(), 0), 1 << 20)));
    }
    if (holdsJpeg2000(file))
        return {"JPEG 2000", Coding::Loss::Possible};
    return file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR
               ? Coding{"the conversion to YCbCr", Coding::Loss::Possible}
               : Coding();
}

/// For an image of u8 with alpha.
bool isOpaque(const Image& image) {
    for (int y = 0; y < image.height(); ++y) {
        const auto row = image.row<std::uint8_t>(y);
        for (std::size_t at = image.channels() - 1; at < row.size(); at += image.channels()) {
            if (row[at] != UINT8_MAX)
                return false;
        }
    }
    return true;
}

/// cv::imread has libtiff make colours of up to 8 bits, and copies deeper samples as they lie.
std::string tiffUnlikeOpenCv(const TiffFile& file, const TiffIndex& index, const Decoded& decoded) {
    const SampleCoding coding = codingOf(file);
    const std::uint16_t photometric = photometricOf(file);
    const int samples = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const bool isDeep = coding.bits > 8;
    const bool isCommon = coding.kind == SampleCoding::Kind::Unsigned
                              ? coding.bits == 8 || coding.bits == 16
                              : coding.depth() == Depth::F32 && coding.bits == 32 && samples == 3;
    const std::array<std::pair<bool, const char*>, 10> forms{
        {{coding.bits != 1 && std::cmp_not_equal(coding.bits, 8 * sampleBytes(coding.depth())),
          "whose samples have a rare number of bits"},
         {isDeep && photometric == PHOTOMETRIC_MINISWHITE, "that is min-is-white at more than 8 bits"},
         {photometric == PHOTOMETRIC_PALETTE && decoded.image.depth() == Depth::U16, "with a palette of 16 bits"},
         {index.imageJ && withoutLut(photometric, file) != photometric, "with ImageJ's LUT"},
         {index.imageJ && decoded.image.depth() != coding.depth(), "with ImageJ's calibration of the values"},
         {samples > 1 && (photometric <= PHOTOMETRIC_MINISBLACK || samples > 4 || !isCommon),
          "whose bands are not RGB of u8, u16 or f32"},
         {samples > 1 && isDeep && file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
          "in planes"},
         {!isDeep && hasAlpha(decoded.image.shape()) && !isOpaque(decoded.image),
          "of 8 bits that is partly transparent"},
         {holdsJpeg2000(file), "that holds JPEG 2000"},
         {decoded.filePage > 1 && (index.pageBytes > 0 || index.hasPreviews),
          "that has thumbnails among its pages, or stores them as MetaMorph does"}}};
    const auto* found = std::ranges::find(forms, true, &std::pair<bool, const char*>::first);
    return found != forms.end() ? std::string("a TIFF ") + found->second : decoded.unlikeOpenCv;
}

Metadata metadataOf(const TiffFile& file, const TiffIndex& index, const std::vector<TiffChannel>& channels,
                    Decoded& decoded) {
    const SampleCoding& coding = channels.front().coding;
    const std::vector<int> bands =
        channels.size() >= 3 ? std::vector{0, 1, 2} : std::vector<int>{channels.front().sample};
    Metadata metadata = readMetadata(file, bands, decoded.notices);
    if (metadata.noData)
        metadata.noData = coding.shown(*metadata.noData);
    if (const auto zero = coding.shown(0), one = coding.shown(1); metadata.scale && zero && one) {
        metadata.scale->factor /= *one - *zero;
        metadata.scale->offset -= *zero * metadata.scale->factor;
    }
    if (index.imageJ || index.stack.describes(decoded.filePage - 1, index.pages)) {
        metadata.pixelSize = index.stack.pixelSize ? index.stack.pixelSize : metadata.pixelSize;
        metadata.steps = index.stack.steps;
    }
    return metadata;
}

} // namespace

Decoded readTiff(Input& input, const TiffIndex& index, int page, std::string_view channel, const FrameWish& wish) {
    Decoded decoded = locate(index, page, channel);
    const TiffPlace place = index.pageBytes > 0
                                ? TiffPlace{index.directories.front(), (decoded.filePage - 1) * index.pageBytes}
                                : TiffPlace{index.directories[decoded.filePage - 1]};
    TiffFile file(input, place.directory);
    file.shiftBy(place.shift);
    requireDecodable(file);
    const std::uint16_t photometric = index.imageJ ? withoutLut(photometricOf(file), file) : photometricOf(file);
    const bool isConverted =
        (photometric == PHOTOMETRIC_YCBCR && !holdsJpeg2000(file)) || photometric == PHOTOMETRIC_SEPARATED;
    std::vector<TiffChannel> channels = channelsOf(file, photometric);
    if (!isConverted && photometric != PHOTOMETRIC_PALETTE)
        chooseBand(file, channel, channels, decoded);
    const SampleCoding& coding = channels.front().coding;
    if (isConverted && coding.depth() != Depth::U8)
        throw unsupportedForm("YCbCr or CMYK with other than 8 bits a sample");

    decoded.metadata = metadataOf(file, index, channels, decoded);
    decoded.orientation = file.field<std::uint16_t>(TIFFTAG_ORIENTATION);
    decoded.image = wish.blank(checkedShape(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                            file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                                            static_cast<int>(channels.size()), coding.depth()));
    if (isConverted)
        readTiffAsRgb(file, decoded.image);
    else
        readTiffPixels(file, input, place, channels, decoded);

    if (const auto mask = index.masks.find(place.directory); mask != index.masks.end())
        applyMask(input, mask->second, decoded);
    if (!decoded.metadata.place.empty() && hasAlpha(decoded.image.shape()) &&
        markMissing(decoded, selectChannel(decoded.image, Channel::Alpha), 0))
        decoded.notices.emplace_back("The map's transparent pixels are no-data.");
    if (decoded.channel > 0 && !decoded.hasChannelPlanes)
        decoded.image = oneChannel(decoded.image, 0);
    if (photometric == PHOTOMETRIC_PALETTE)
        replaceValues(decoded, applyPalette(decoded.indices = decoded.image, paletteOf(file)));
    if (index.imageJ)
        replaceValues(decoded, index.imageJ->calibrated(decoded.image, decoded.notices));
    if (photometric == PHOTOMETRIC_SEPARATED)
        decoded.notices.emplace_back(cmykNotice);
    if (coding.invert && coding.kind == SampleCoding::Kind::Float)
        decoded.notices.emplace_back("The file is min-is-white, so its floats are negated to make larger brighter.");
    decoded.coding = compressionOf(file, input);
    decoded.unlikeOpenCv = tiffUnlikeOpenCv(file, index, decoded);
    return decoded;
}

std::vector<std::string> tiffChannelNames(Input& input, const TiffIndex& index) {
    return hasChannelPlanes(index) ? index.stack.channelNames : bandsOf(TiffFile(input, index.directories.front()));
}

} // namespace umatscope
