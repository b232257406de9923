#include "engine/files/png/Png.h"

#include "engine/base/ScopeExit.h"
#include "engine/files/Exif.h"
#include "engine/files/LongJump.h"
#include "engine/files/Palette.h"

#include <png.h>

#include <bit>

namespace umatscope {
namespace {

constexpr bool swapsBytes = std::endian::native == std::endian::little;

struct Complaint {
    std::jmp_buf jump{};
    std::string text;
};

void onPngError(png_structp png, png_const_charp message) {
    auto& complaint = *static_cast<Complaint*>(png_get_error_ptr(png));
    complaint.text = message;
    std::longjmp(complaint.jump, 1);
}

/// libpng warns about profiles and text, which never change a sample.
void onPngWarning(png_structp /*png*/, png_const_charp /*message*/) {}

void onRead(png_structp png, png_bytep to, std::size_t count) {
    if (static_cast<Input*>(png_get_io_ptr(png))->read(to, count) != count)
        png_error(png, "read failed");
}

int onUnknownChunk(png_structp png, png_unknown_chunkp chunk) {
    if (std::equal(chunk->name, chunk->name + 4, "acTL"))
        *static_cast<bool*>(png_get_user_chunk_ptr(png)) = true;
    const bool isCritical = (chunk->name[0] & 0x20) == 0;
    return isCritical ? -1 : 1;
}

Palette paletteOf(png_structp png, png_infop info) {
    png_colorp colours = nullptr;
    png_bytep alphas = nullptr;
    int colourCount = 0;
    int alphaCount = 0;
    png_get_PLTE(png, info, &colours, &colourCount);
    png_get_tRNS(png, info, &alphas, &alphaCount, nullptr);
    Palette palette{.hasAlpha = alphaCount > 0};
    for (int i = 0; i < colourCount; ++i)
        palette.colours.push_back(
            {colours[i].red, colours[i].green, colours[i].blue, i < alphaCount ? alphas[i] : png_byte{255}});
    return palette;
}

/// PNG counts whole pixels to a metre, so 300 dpi is stored as 299.9994.
std::optional<Resolution> resolutionOf(png_structp png, png_infop info) {
    const auto dpi = [](double perMetre) {
        const double whole = std::round(perMetre / inchesPerMetre);
        return std::abs(whole * inchesPerMetre - perMetre) < 1 ? whole : perMetre / inchesPerMetre;
    };
    return Resolution::of(dpi(png_get_x_pixels_per_meter(png, info)), dpi(png_get_y_pixels_per_meter(png, info)));
}

int orientationOf(png_structp png, png_infop info) {
    png_bytep exif = nullptr;
    png_uint_32 length = 0;
    png_get_eXIf_1(png, info, &length, &exif);
    return exifOrientation(std::string_view(reinterpret_cast<const char*>(exif), length));
}

} // namespace

Decoded readPng(Input& input) {
    Complaint complaint;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &complaint, onPngError, onPngWarning);
    png_infop info = png_create_info_struct(png);
    const ScopeExit cleanUp([&] { png_destroy_read_struct(&png, &info, nullptr); });
    if (info == nullptr)
        throw std::bad_alloc();
    const auto call = [&](const auto& calls) {
        if (!returnsNormally(complaint.jump, calls))
            throw input.failure(complaint.text);
    };

    bool animated = false;
    call([&] {
        png_set_read_fn(png, &input, onRead);
        png_set_read_user_chunk_fn(png, &animated, onUnknownChunk);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
#ifdef PNG_IGNORE_ADLER32
        // Every chunk's own checksum is verified, which leaves nothing for zlib's to find.
        png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
        png_set_compression_buffer_size(png, 1 << 16);
        png_read_info(png, info);
    });
    const bool indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    const bool keyed = !indexed && png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    Decoded decoded{Image(checkedShape(png_get_image_width(png, info), png_get_image_height(png, info),
                                       png_get_channels(png, info) + (keyed ? 1 : 0),
                                       png_get_bit_depth(png, info) == 16 ? Depth::U16 : Depth::U8))};
    call([&] {
        (indexed ? png_set_packing : png_set_expand)(png);
        if (swapsBytes)
            png_set_swap(png);
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        if (png_get_rowbytes(png, info) != decoded.image.step())
            png_error(png, "its chunks contradict each other");
        for (int pass = 0; pass < passes; ++pass) {
            for (int y = 0; y < decoded.image.height(); ++y)
                png_read_row(png, reinterpret_cast<png_bytep>(decoded.image.rowData(y)), nullptr);
        }
        png_read_end(png, info);
    });
    if (indexed)
        decoded.image = applyPalette(decoded.indices = decoded.image, paletteOf(png, info));
    if (animated)
        decoded.notices.emplace_back(animationNotice);
    decoded.orientation = orientationOf(png, info);
    decoded.metadata.resolution = resolutionOf(png, info);
    return decoded;
}

} // namespace umatscope
