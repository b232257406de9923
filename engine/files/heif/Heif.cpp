#include "engine/files/heif/Heif.h"

#include "engine/base/Memory.h"
#include "engine/files/Endian.h"
#include "engine/platform/Process.h"
#include <cstring>
#include <libheif/heif.h>
#include <mutex>

namespace umatscope {

namespace {

void check(const heif_error& status) {
    if (status.code == heif_error_Ok)
        return;
    if (status.subcode == heif_suberror_End_of_data)
        throw Input::cutShort();
    const bool isUnsupported =
        status.code == heif_error_Unsupported_filetype || status.code == heif_error_Unsupported_feature ||
        status.code == heif_error_Memory_allocation_error || status.subcode == heif_suberror_No_meta_box;
    throw isUnsupported ? unsupportedForm(status.message) : damagedFile(status.message);
}

/// Newer systems have libheif's decoders as plugins, which a bundle brings along in a folder of its own.
void loadBundledDecoders() {
#if LIBHEIF_NUMERIC_VERSION >= 0x010e0000
    heif_init(nullptr);
    heif_load_plugins((thisProgram().parent_path().parent_path() / "plugins/heif").string().c_str(), nullptr, nullptr,
                      0);
#endif
}

/// libheif would decode what there is of a file that has lost its end.
void requireWholeBoxes(std::string_view bytes) {
    constexpr std::size_t headerBytes = 8;
    while (bytes.size() >= headerBytes) {
        std::uint64_t length = numberAt<std::uint32_t>(bytes, 0, std::endian::big);
        if (length == 1)
            length = numberAt<std::uint64_t>(bytes, headerBytes, std::endian::big);
        if (length > bytes.size() && (bytes.substr(4, 4) == "mdat" || bytes.substr(4, 4) == "meta"))
            throw Input::cutShort();
        bytes.remove_prefix(length < headerBytes ? bytes.size() : std::min<std::uint64_t>(length, bytes.size()));
    }
}

/// Interleaves planes that have one size and depth.
Image pixelsOf(const heif_image* planes, const std::vector<heif_channel>& channels) {
    const int width = heif_image_get_width(planes, channels.front());
    const int height = heif_image_get_height(planes, channels.front());
    const int bits = heif_image_get_bits_per_pixel_range(planes, channels.front());
    Image image(checkedShape(width, height, static_cast<int>(channels.size()), bits > 8 ? Depth::U16 : Depth::U8));
    const std::size_t bytes = sampleBytes(image.depth());
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        int step = 0;
        const std::uint8_t* samples = heif_image_get_plane_readonly(planes, channels[channel], &step);
        if (samples == nullptr || heif_image_get_width(planes, channels[channel]) != width ||
            heif_image_get_height(planes, channels[channel]) != height ||
            (heif_image_get_bits_per_pixel_range(planes, channels[channel]) > 8) != (bits > 8))
            throw unsupportedForm("channels that differ in size or depth");
        for (int y = 0; y < height; ++y, samples += step) {
            std::byte* out = image.rowData(y) + channel * bytes;
            for (std::size_t at = 0; at < width * bytes; at += bytes)
                std::memcpy(out + at * channels.size(), samples + at, bytes);
        }
    }
    return image;
}

using Planes = std::unique_ptr<heif_image, void (*)(const heif_image*)>;

Planes decodeAs(const heif_image_handle* handle, heif_colorspace space, heif_chroma chroma) {
    heif_image* made = nullptr;
    check(heif_decode_image(handle, &made, space, chroma, nullptr));
    return {made, heif_image_release};
}

bool looksGrey(const Image& image) {
    return visitDepth(image.depth(), [&]<class T>(T) {
        for (int y = 0; y < image.height(); ++y) {
            const auto row = image.row<T>(y);
            for (std::size_t at = 0; at < row.size(); at += image.channels()) {
                if (row[at] != row[at + 1] || row[at] != row[at + 2])
                    return false;
            }
        }
        return true;
    });
}

/// The container's profile goes before the code stream's.
bool hasLimitedRange(const heif_image_handle* handle, const heif_image* planes) {
    heif_color_profile_nclx* profile = nullptr;
    if (heif_image_handle_get_nclx_color_profile(handle, &profile).code != heif_error_Ok &&
        heif_image_get_nclx_color_profile(planes, &profile).code != heif_error_Ok)
        return false;
    const bool isLimited = profile->full_range_flag == 0;
    heif_nclx_color_profile_free(profile);
    return isLimited;
}

/// libheif expands the limited range of colours, but copies a grey image's 16 to 235 as they are.
void expandLimitedGrey(const heif_image_handle* handle, Image& image) {
    const Planes stored = decodeAs(handle, heif_colorspace_undefined, heif_chroma_undefined);
    if (heif_image_get_chroma_format(stored.get()) != heif_chroma_monochrome || !hasLimitedRange(handle, stored.get()))
        return;
    const Image luma = pixelsOf(stored.get(), {heif_channel_Y});
    if (luma.width() != image.width() || luma.height() != image.height() || luma.depth() != image.depth())
        throw unsupportedForm("channels that differ in size or depth");
    const double level = std::exp2(heif_image_get_bits_per_pixel_range(stored.get(), heif_channel_Y) - 8);
    visitDepth(image.depth(), [&]<class T>(T) {
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                const double share = std::clamp((luma.row<T>(y)[x] / level - 16) / 219, 0.0, 1.0);
                std::fill_n(&image.row<T>(y)[std::size_t{1} * x * image.channels()], 3,
                            saturate<T>(share * (256 * level - 1)));
            }
        }
    });
}

} // namespace

Decoded readHeif(Input& input) {
    static std::once_flag loaded;
    std::call_once(loaded, loadBundledDecoders);
    const std::string start = input.peek(64);
    const std::string_view brands =
        std::string_view(start).substr(0, numberAt<std::uint32_t>(start, 0, std::endian::big));
    if (std::ranges::none_of(std::array{"mif1", "heic", "heix", "avif"},
                             [&](const char* brand) { return brands.find(brand) != brands.npos; }))
        throw unsupportedForm("a container that holds no HEIC or AVIF image");
    requireMemory(input.size());
    const std::string bytes = input.peek(input.size());
    requireWholeBoxes(bytes);

    const std::unique_ptr<heif_context, void (*)(heif_context*)> context(heif_context_alloc(), heif_context_free);
    check(heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr));
    heif_image_handle* primary = nullptr;
    check(heif_context_get_primary_image_handle(context.get(), &primary));
    const std::unique_ptr<heif_image_handle, void (*)(const heif_image_handle*)> handle(primary,
                                                                                        heif_image_handle_release);
    checkedShape(heif_image_handle_get_width(primary), heif_image_handle_get_height(primary), 4, Depth::U16);

    std::vector channels{heif_channel_R, heif_channel_G, heif_channel_B};
    if (heif_image_handle_has_alpha_channel(primary) != 0)
        channels.push_back(heif_channel_Alpha);
    Decoded decoded{pixelsOf(decodeAs(primary, heif_colorspace_RGB, heif_chroma_444).get(), channels)};
    if (looksGrey(decoded.image))
        expandLimitedGrey(primary, decoded.image);
    decoded.coding = {brands.find("avi") != brands.npos ? "AVIF" : "HEIC", Coding::Loss::Possible};
    decoded.unlikeOpenCv = "a HEIC or an AVIF";
    if (std::ranges::any_of(std::array{"avis", "msf1"},
                            [&](const char* brand) { return brands.find(brand) != brands.npos; }))
        decoded.notices.emplace_back(animationNotice);
    else if (heif_context_get_number_of_top_level_images(context.get()) > 1)
        decoded.notices.emplace_back("The file holds several images, and only its primary one is used.");
    return decoded;
}

} // namespace umatscope
