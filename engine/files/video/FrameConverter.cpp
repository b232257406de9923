#include "engine/files/video/FrameConverter.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/files/Input.h"

#include <fmt/format.h>
#include <numbers>
#include <random>

namespace umatscope {
namespace {

/// FFmpeg takes BT.601 where a stream does not say.
const int* coefficientsOf(const AVFrame& frame) {
    return ffmpeg().sws_getCoefficients(frame.colorspace == AVCOL_SPC_RGB ? SWS_CS_DEFAULT : frame.colorspace);
}

bool hasFullRange(const AVFrame& frame) {
    return frame.color_range == AVCOL_RANGE_JPEG ||
           (frame.color_range == AVCOL_RANGE_UNSPECIFIED && frame.format == AV_PIX_FMT_YUVJ420P);
}

AVPixelFormat formatFor(const Shape& shape) {
    constexpr std::array narrow{AV_PIX_FMT_GRAY8, AV_PIX_FMT_YA8, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA};
    constexpr std::array deep{AV_PIX_FMT_GRAY16, AV_PIX_FMT_YA16, AV_PIX_FMT_RGB48, AV_PIX_FMT_RGBA64};
    return (shape.depth == Depth::U8 ? narrow : deep).at(shape.channels - 1);
}

FfmpegPointer<SwsContext> scalerFor(const AVFrame& frame, const Shape& shape) {
    const auto format = static_cast<AVPixelFormat>(frame.format);
    FfmpegPointer<SwsContext> scaler(ffmpeg().sws_getContext(shape.width, shape.height, format, shape.width,
                                                             shape.height, formatFor(shape), SWS_BICUBIC, nullptr,
                                                             nullptr, nullptr));
    if (!scaler)
        throw unsupportedForm(std::string("pixels of the format ") + ffmpeg().av_pix_fmt_desc_get(format)->name);
    std::array<int*, 2> tables{};
    int isFull = 0;
    int givesFull = 0;
    int brightness = 0;
    int contrast = 0;
    int saturation = 0;
    ffmpeg().sws_getColorspaceDetails(scaler.get(), tables.data(), &isFull, &tables[1], &givesFull, &brightness,
                                      &contrast, &saturation);
    ffmpeg().sws_setColorspaceDetails(
        scaler.get(), coefficientsOf(frame),
        frame.color_range == AVCOL_RANGE_UNSPECIFIED ? isFull : static_cast<int>(hasFullRange(frame)),
        coefficientsOf(frame), givesFull, brightness, contrast, saturation);
    return scaler;
}

Image scaled(SwsContext& scaler, const std::uint8_t* const* planes, const int* steps, const Shape& shape) {
    // The scaler writes whole vectors, and leaves a row's end out if they do not fit.
    const std::size_t step = roundUp(shape.width, 16) * shape.pixelBytes();
    Image image(shape, allocatePages(step * shape.height + 64), step);
    const std::array<std::uint8_t*, 4> to{image.row<std::uint8_t>(0).data()};
    const std::array<int, 4> toSteps{static_cast<int>(step)};
    checked(ffmpeg().sws_scale(&scaler, planes, steps, 0, shape.height, to.data(), toSteps.data()));
    return image;
}

Yuv::Matrix matrixOf(const AVFrame& frame) {
    const bool isFull = hasFullRange(frame);
    // The table has 16 bits after the point, and is for chroma that spans 224 of the 255 levels.
    const auto factor = [&](int index, int sign) {
        return (sign * coefficientsOf(frame)[index] * (isFull ? 224 : 255) / 255 + 4) >> 3;
    };
    return {isFull ? 0 : 16, static_cast<int>(std::lround(8192.0 * 255 / (isFull ? 255 : 219))),
            factor(0, 1),    factor(2, -1),
            factor(3, -1),   factor(1, 1)};
}

/// The scaler rounds differently on other processors, and the frames of a file must not depend on who converts them.
bool convertsAsTheScalerDoes(const AVFrame& frame, const Yuv::Matrix& matrix) {
    Yuv noise{Image(Yuv::planesFor(256, 64)), {256, 64, 3}, matrix};
    std::minstd_rand dice(1); // NOLINT(bugprone-random-generator-seed): each run must come to the same verdict.
    std::ranges::generate(std::span(noise.planes.row<std::uint8_t>(0).data(), noise.planes.shape().bytes()),
                          [&] { return static_cast<std::uint8_t>(dice() >> 8); });
    const std::uint8_t* chroma = noise.planes.row<std::uint8_t>(noise.shape.height).data();
    const std::array<const std::uint8_t*, 4> planes{noise.planes.row<std::uint8_t>(0).data(), chroma, chroma + 128};
    const std::array steps{256, 256, 256, 0};
    return countDifferences(noise.toRgb(),
                            scaled(*scalerFor(frame, noise.shape), planes.data(), steps.data(), noise.shape)) == 0;
}

const std::uint8_t* rowOf(const AVFrame& frame, int plane, int y) {
    return frame.data[plane] + std::ptrdiff_t{y} * frame.linesize[plane];
}

Image copyOfGrey(const AVFrame& frame, Image image) {
    const bool swaps =
        (ffmpeg().av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->flags & AV_PIX_FMT_FLAG_BE) != 0;
    inBands(image.height(), image.shape().rowBytes(), [&](int first, int end) {
        for (int y = first; y < end; ++y) {
            std::memcpy(image.rowData(y), rowOf(frame, 0, y), image.shape().rowBytes());
            for (int x = 0; swaps && x < image.width(); ++x)
                std::reverse(image.rowData(y) + x * image.shape().pixelBytes(),
                             image.rowData(y) + (x + 1) * image.shape().pixelBytes());
        }
    });
    return image;
}

Image copyOfYuv(const AVFrame& frame, Image planes) {
    inBands(planes.height(), planes.width(), [&](int first, int end) {
        for (int y = first; y < end; ++y) {
            if (y < frame.height) {
                std::memcpy(planes.rowData(y), rowOf(frame, 0, y), frame.width);
            } else {
                std::memcpy(planes.rowData(y), rowOf(frame, 1, y - frame.height), frame.width / 2);
                std::memcpy(planes.rowData(y) + planes.width() / 2, rowOf(frame, 2, y - frame.height), frame.width / 2);
            }
        }
    });
    return planes;
}

/// As Exif numbers them. The matrix takes the stored x to its first two numbers, and y to its fourth and fifth.
int orientationOf(const std::int32_t* matrix, std::vector<std::string>& notices) {
    if (matrix == nullptr)
        return 1;
    const double degrees = std::atan2(matrix[1], matrix[0]) * 180 / std::numbers::pi;
    if (std::abs(std::remainder(degrees, 90)) > 1)
        notices.push_back(
            fmt::format("The video asks to be turned by {:.0f}°, and is turned only by whole quarters.", degrees));
    if (std::abs(1.0 * matrix[0]) >= std::abs(1.0 * matrix[1]))
        return matrix[0] >= 0 ? (matrix[4] >= 0 ? 1 : 4) : (matrix[4] >= 0 ? 2 : 3);
    return matrix[1] > 0 ? (matrix[3] > 0 ? 5 : 6) : (matrix[3] < 0 ? 7 : 8);
}

} // namespace

void FrameConverter::prepare(const AVFrame& frame) {
    const Form form{frame.width, frame.height, frame.format, frame.colorspace, frame.color_range};
    if (form == m_form)
        return;
    m_form = {};
    const AVPixFmtDescriptor& format = *ffmpeg().av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
    const bool hasPalette = (format.flags & AV_PIX_FMT_FLAG_PAL) != 0;
    const bool isGrey = format.nb_components == 1 && !hasPalette && format.comp[0].depth >= 8;
    const Depth depth = isGrey && (format.flags & AV_PIX_FMT_FLAG_FLOAT) != 0                          ? Depth::F32
                        : format.comp[0].depth > ((format.flags & AV_PIX_FMT_FLAG_BAYER) != 0 ? 2 : 8) ? Depth::U16
                                                                                                       : Depth::U8;
    m_shape = checkedShape(frame.width, frame.height, hasPalette ? 3 : format.nb_components, depth);
    m_scaler = isGrey ? nullptr : scalerFor(frame, m_shape);
    const bool isPlainYuv = (frame.format == AV_PIX_FMT_YUV420P || frame.format == AV_PIX_FMT_YUVJ420P) &&
                            frame.width % 2 == 0 && frame.height % 2 == 0;
    m_matrix =
        isPlainYuv && convertsAsTheScalerDoes(frame, matrixOf(frame)) ? std::optional(matrixOf(frame)) : std::nullopt;
    m_form = form;
}

Decoded FrameConverter::convert(const AVFrame& frame, const std::int32_t* displayMatrix, const FrameWish& wish) {
    prepare(frame);
    Decoded decoded;
    decoded.orientation = orientationOf(displayMatrix, decoded.notices);
    if (wish.takesYuv && m_matrix && decoded.orientation == 1) {
        decoded.coded = {copyOfYuv(frame, wish.blank(Yuv::planesFor(frame.width, frame.height))), m_shape, *m_matrix};
        decoded.image = {m_shape, nullptr, 0};
    } else {
        decoded.image =
            m_scaler ? scaled(*m_scaler, frame.data, frame.linesize, m_shape) : copyOfGrey(frame, wish.blank(m_shape));
    }
    return decoded;
}

} // namespace umatscope
