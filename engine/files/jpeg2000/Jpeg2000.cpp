#include "engine/files/jpeg2000/Jpeg2000.h"

#include "engine/base/Parallel.h"
#include <cstring>
#include <openjpeg.h>

namespace umatscope {

namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Input& inputOf(void* data) {
    return *static_cast<Input*>(data);
}

Owned<opj_stream_t> streamOn(Input& input) {
    Owned<opj_stream_t> stream(opj_stream_default_create(OPJ_TRUE), opj_stream_destroy);
    opj_stream_set_user_data(stream.get(), &input, nullptr);
    opj_stream_set_user_data_length(stream.get(), input.size());
    opj_stream_set_read_function(stream.get(), [](void* to, OPJ_SIZE_T count, void* data) {
        const std::size_t got = inputOf(data).read(to, std::clamp<std::uint64_t>(inputOf(data).remaining(), 1, count));
        return got > 0 ? got : ~OPJ_SIZE_T{0};
    });
    opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T count, void* data) {
        inputOf(data).seek(inputOf(data).position() + count);
        return count;
    });
    opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T position, void* data) -> OPJ_BOOL {
        inputOf(data).seek(position);
        return OPJ_TRUE;
    });
    return stream;
}

/// Those of the deepest colour. Alpha follows the colours.
unsigned colourBits(const opj_image_t& coded) {
    return std::ranges::max(std::span(coded.comps, coded.numcomps >= 3 ? 3 : 1), {}, &opj_image_comp_t::prec).prec;
}

Shape shapeOf(const opj_image_t& coded) {
    const opj_image_comp_t& first = *coded.comps;
    if (coded.numcomps > 4 || coded.color_space > OPJ_CLRSPC_SYCC)
        throw unsupportedForm("a JPEG 2000 that is neither grey nor RGB");
    const unsigned bits = colourBits(coded);
    const bool isSigned = first.sgnd != 0;
    for (const opj_image_comp_t& component : std::span(coded.comps, coded.numcomps)) {
        if (component.sgnd != first.sgnd || (isSigned && component.prec != bits))
            throw unsupportedForm("a JPEG 2000 with signed channels that differ in depth");
    }
    return checkedShape(first.w, first.h, static_cast<int>(coded.numcomps),
                        bits > 16  ? Depth::S32
                        : bits > 8 ? (isSigned ? Depth::S16 : Depth::U16)
                        : isSigned ? Depth::S8
                                   : Depth::U8);
}

/// A subsampled channel's samples are repeated.
std::array<double, 4> samplesAt(const opj_image_t& coded, std::size_t x, std::size_t y) {
    std::array<double, 4> samples{};
    for (std::size_t channel = 0; channel < coded.numcomps; ++channel) {
        const opj_image_comp_t& own = coded.comps[channel];
        const std::size_t column = std::min<std::size_t>(x * coded.comps->dx / own.dx, own.w - 1);
        samples[channel] = own.data[std::min<std::size_t>(y * coded.comps->dy / own.dy, own.h - 1) * own.w + column];
    }
    return samples;
}

void turnIntoRgb(std::array<double, 4>& samples, double highest) {
    const double luma = samples[0];
    const double blue = samples[1] - (highest + 1) / 2;
    const double red = samples[2] - (highest + 1) / 2;
    samples = {luma + 1.402 * red, luma - 0.344136 * blue - 0.714136 * red, luma + 1.772 * blue, samples[3]};
    for (double& sample : samples)
        sample = std::clamp(sample, 0.0, highest);
}

Image pixelsOf(const opj_image_t& coded, bool isKnownAsYcc) {
    Image image(shapeOf(coded));
    const opj_image_comp_t* components = coded.comps;
    const bool isYcc = coded.numcomps >= 3 &&
                       (isKnownAsYcc || coded.color_space == OPJ_CLRSPC_SYCC || components[1].dx > components[0].dx);
    const double highest = std::exp2(colourBits(coded)) - 1;
    const double spread = highest < 255 && components->sgnd == 0 ? 255 / highest : 1;
    std::array<double, 4> toColourDepth{};
    for (std::size_t channel = 0; channel < coded.numcomps; ++channel)
        toColourDepth.at(channel) = highest / (std::exp2(components[channel].prec) - 1);
    visitDepth(image.depth(), [&]<class T>(T) {
        inBands(image.height(), image.shape().rowBytes(), [&](int first, int end) {
            for (int y = first; y < end; ++y) {
                T* out = image.row<T>(y).data();
                for (int x = 0; x < image.width(); ++x) {
                    std::array<double, 4> samples = samplesAt(coded, x, y);
                    std::ranges::transform(samples, toColourDepth, samples.begin(), std::multiplies());
                    if (isYcc)
                        turnIntoRgb(samples, highest);
                    out = std::transform(samples.begin(), samples.begin() + image.channels(), out,
                                         [=](double sample) { return saturate<T>(sample * spread); });
                }
            }
        });
    });
    return image;
}

} // namespace

Decoded readJpeg2000(Input& input, const Jpeg2000Hints& hints) {
    std::string complaint;
    // The start of the UUID of the box in which GeoJP2 keeps its tags.
    const bool hasPlace = input.peek(1 << 16).find("uuid\xb1\x4b\xf8\xbd") != std::string::npos;
    const Owned<opj_codec_t> codec(opj_create_decompress(input.peek(1) == "\xff" ? OPJ_CODEC_J2K : OPJ_CODEC_JP2),
                                   opj_destroy_codec);
    opj_set_error_handler(
        codec.get(),
        [](const char* message, void* data) {
            if (auto& first = *static_cast<std::string*>(data); first.empty())
                first.assign(message, std::strcspn(message, "\n"));
        },
        &complaint);
    opj_dparameters_t parameters{};
    opj_set_default_decoder_parameters(&parameters);
    opj_setup_decoder(codec.get(), &parameters);
    opj_decoder_set_strict_mode(codec.get(), OPJ_TRUE);
    if (hints.usesAllCores)
        opj_codec_set_threads(codec.get(), static_cast<int>(coreCount()));

    const Owned<opj_stream_t> stream = streamOn(input);
    opj_image_t* header = nullptr;
    const bool hasHeader = opj_read_header(stream.get(), codec.get(), &header) != 0;
    const Owned<opj_image_t> coded(header, opj_image_destroy);
    if (!hasHeader)
        throw input.failure(complaint);
    // The decoder holds 32 bits for each sample.
    checkedShape(coded->comps->w, coded->comps->h, shapeOf(*coded).channels, Depth::S32);
    if (opj_decode(codec.get(), stream.get(), coded.get()) == 0 || opj_end_decompress(codec.get(), stream.get()) == 0 ||
        !complaint.empty())
        throw input.failure(complaint);
    if (std::ranges::any_of(std::span(coded->comps, coded->numcomps),
                            [](const auto& own) { return own.data == nullptr || own.w == 0 || own.h == 0; }))
        throw input.failure("a channel has no samples");
    Decoded decoded{.image = pixelsOf(*coded, hints.isYcc), .coding = {"JPEG 2000", Coding::Loss::Possible}};
    if (std::ranges::any_of(std::span(coded->comps, coded->numcomps), [&](const opj_image_comp_t& own) {
            return own.prec != coded->comps->prec || own.prec < 8 || own.dx != coded->comps->dx;
        }))
        decoded.unlikeOpenCv = "a JPEG 2000 with channels of under 8 bits or of different forms";
    if (hasPlace)
        decoded.notices.emplace_back("The place on Earth of a JPEG 2000 is not kept. Convert it to GeoTIFF first.");
    return decoded;
}

} // namespace umatscope
