#include "engine/files/video/VideoWriter.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/files/video/Ffmpeg.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// MPEG-4, which stands in where FFmpeg lacks H.264, counts no finer.
constexpr AVRational writtenTimeBase{1, 60'000};

AVPixelFormat givenFormatOf(const Shape& shape) {
    return shape.depth == Depth::U8 ? (shape.channels == 1 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB24)
                                    : (shape.channels == 1 ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_RGB48);
}

AVPixelFormat losslessFormatOf(const Shape& shape) {
    return shape.channels == 1        ? givenFormatOf(shape)
           : shape.depth == Depth::U8 ? AV_PIX_FMT_0RGB32
                                      : AV_PIX_FMT_GBRP16;
}

/// Players need even sides, so the last row and column are repeated.
Image withEvenSides(const Image& image) {
    const Shape& shape = image.shape();
    if (shape.width % 2 == 0 && shape.height % 2 == 0)
        return image;
    Image even({shape.width + shape.width % 2, shape.height + shape.height % 2, shape.channels});
    for (int y = 0; y < even.height(); ++y) {
        const auto row = image.row<std::uint8_t>(std::min(y, shape.height - 1));
        std::ranges::copy(row, even.row<std::uint8_t>(y).begin());
        std::ranges::copy(row.last(shape.channels), even.row<std::uint8_t>(y).last(shape.channels).begin());
    }
    return even;
}

} // namespace

class VideoWriter::Encoder {
public:
    Encoder(std::ostream& output, bool isLossless, const Shape& shape, double interval, bool isLive)
        : m_shape(shape), m_interval(interval), m_isLive(isLive), m_isFragmented(isLive && !isLossless),
          m_io(writingTo(*output.rdbuf())) {
        AVFormatContext* format = nullptr;
        checked(ffmpeg().avformat_alloc_output_context2(&format, nullptr, isLossless ? "matroska" : "mp4", nullptr));
        m_format.reset(format);
        format->pb = m_io.get();
        openCodec(isLossless);
        AVStream* stream = ffmpeg().avformat_new_stream(format, nullptr);
        if (stream == nullptr)
            throw std::bad_alloc();
        stream->time_base = writtenTimeBase;
        stream->avg_frame_rate = m_codec->framerate;
        checked(ffmpeg().avcodec_parameters_from_context(stream->codecpar, m_codec.get()));
        FfmpegOptions options{{"movflags", m_isFragmented ? "empty_moov+frag_custom+default_base_moof" : "0"}};
        checked(ffmpeg().avformat_write_header(format, options.get()));

        m_frame->width = shape.width;
        m_frame->height = shape.height;
        m_frame->format = m_codec->pix_fmt;
        checked(ffmpeg().av_frame_get_buffer(m_frame.get(), 0));
        m_scaler =
            owned(ffmpeg().sws_getContext(shape.width, shape.height, givenFormatOf(shape), shape.width, shape.height,
                                          m_codec->pix_fmt, SWS_BICUBIC | SWS_ACCURATE_RND, nullptr, nullptr, nullptr));
    }

    void add(const Image& image, double seconds) {
        if (image.shape() != m_shape)
            throw Error("the frames differ in size or depth, which only TIFF (.tif) can hold");
        checked(ffmpeg().av_frame_make_writable(m_frame.get()));
        const std::array<const std::uint8_t*, 4> planes{image.row<std::uint8_t>(0).data()};
        const std::array<int, 4> steps{static_cast<int>(image.step())};
        checked(ffmpeg().sws_scale(m_scaler.get(), planes.data(), steps.data(), 0, m_shape.height, m_frame->data,
                                   m_frame->linesize));
        // Matroska counts milliseconds, and no two frames may share one.
        const auto leastGap =
            static_cast<std::int64_t>(std::ceil(av_q2d(m_format->streams[0]->time_base) * writtenTimeBase.den));
        m_frame->pts = m_frames++ == 0 ? ticksOf(seconds) : std::max(ticksOf(seconds), m_frame->pts + leastGap);
        // Without this flag, a fragment starts where the one before it ends, whatever its own time.
        if (m_isFragmented && m_frames > 1)
            checked(ffmpeg().av_opt_set(m_format->priv_data, "movflags", "+frag_discont", 0));
        encode(m_frame.get());
        if (m_isLive) {
            checked(ffmpeg().av_write_frame(m_format.get(), nullptr));
            ffmpeg().avio_flush(m_io.get());
            checked(m_io->error);
        }
    }

    void finish() {
        encode(nullptr);
        checked(ffmpeg().av_write_trailer(m_format.get()));
    }

private:
    static std::int64_t ticksOf(double seconds) { return std::llround(seconds * writtenTimeBase.den); }

    void openCodec(bool isLossless) {
        const AVCodec* codec = ffmpeg().avcodec_find_encoder_by_name(isLossless ? "ffv1" : "libx264");
        const bool standsIn = codec == nullptr && !isLossless;
        codec = standsIn ? ffmpeg().avcodec_find_encoder_by_name("mpeg4") : codec;
        if (codec == nullptr)
            throw Error("FFmpeg here has no encoder for this format");
        m_codec = owned(ffmpeg().avcodec_alloc_context3(codec));
        m_codec->width = m_shape.width;
        m_codec->height = m_shape.height;
        m_codec->pix_fmt = isLossless ? losslessFormatOf(m_shape) : AV_PIX_FMT_YUV420P;
        m_codec->color_range = isLossless ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        m_codec->colorspace = isLossless ? AVCOL_SPC_UNSPECIFIED : AVCOL_SPC_SMPTE170M;
        m_codec->time_base = writtenTimeBase;
        m_codec->framerate = {writtenTimeBase.den,
                              static_cast<int>(std::clamp<std::int64_t>(ticksOf(m_interval), 1, INT_MAX))};
        m_codec->thread_count = static_cast<int>(std::min<std::size_t>(coreCount(), 16));
        m_codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | (standsIn ? AV_CODEC_FLAG_QSCALE : 0);
        m_frame->quality = standsIn ? 2 * FF_QP2LAMBDA : 0;
        // Level 3 of FFV1 cuts a frame into slices for the cores, which a tiny one has no room for.
        const bool hasSlices = std::min(m_shape.width, m_shape.height) >= 64;
        FfmpegOptions options =
            isLossless
                ? FfmpegOptions{{"level", hasSlices ? "3" : "1"}, {"coder", "rice"}}
                : FfmpegOptions{{"preset", "veryfast"}, {"crf", "18"}, {"tune", m_isLive ? "zerolatency" : nullptr}};
        checked(ffmpeg().avcodec_open2(m_codec.get(), codec, options.get()));
    }

    void encode(const AVFrame* frame) {
        checked(ffmpeg().avcodec_send_frame(m_codec.get(), frame));
        for (int status = 0;
             (status = ffmpeg().avcodec_receive_packet(m_codec.get(), m_packet.get())) != AVERROR(EAGAIN) &&
             status != AVERROR_EOF;) {
            checked(status);
            // Without a duration, MP4 hides its last frame.
            m_packet->duration = std::max<std::int64_t>(1, ticksOf(m_interval));
            ffmpeg().av_packet_rescale_ts(m_packet.get(), writtenTimeBase, m_format->streams[0]->time_base);
            checked(ffmpeg().av_write_frame(m_format.get(), m_packet.get()));
        }
    }

    Shape m_shape;
    double m_interval;
    bool m_isLive;
    bool m_isFragmented;
    std::size_t m_frames = 0;
    FfmpegPointer<AVIOContext> m_io;
    FfmpegPointer<AVFormatContext> m_format;
    FfmpegPointer<AVCodecContext> m_codec;
    FfmpegPointer<SwsContext> m_scaler;
    FfmpegPointer<AVFrame> m_frame = owned(ffmpeg().av_frame_alloc());
    FfmpegPointer<AVPacket> m_packet = owned(ffmpeg().av_packet_alloc());
};

VideoWriter::VideoWriter(std::ostream& output, std::string extension, double interval, bool isLive)
    : m_output(output), m_extension(std::move(extension)), m_interval(interval), m_isLive(isLive) {
    ffmpeg();
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::add(const Image& image, double seconds) {
    const bool isLossless = m_extension == "mkv";
    if (image.depth() != Depth::U8 && (!isLossless || image.depth() != Depth::U16))
        throw Error(fmt::format("{} cannot hold {} samples. Use {}TIFF (.tif), or save a binary result with 8 bits",
                                isLossless ? "Matroska" : "MP4", name(image.depth()),
                                image.depth() == Depth::U16 ? ".mkv or " : ""),
                    {.optionHint = "--bits 8 does that"});
    const Image written = isLossless ? image : withEvenSides(image);
    if (!m_encoder)
        m_encoder = std::make_unique<Encoder>(m_output, isLossless, written.shape(), m_interval, m_isLive);
    m_encoder->add(written, seconds);
}

void VideoWriter::finish() {
    if (m_encoder)
        m_encoder->finish();
}

} // namespace umatscope
