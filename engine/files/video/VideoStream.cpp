#include "engine/files/video/VideoStream.h"

#include "engine/base/Parallel.h"
#include "engine/files/Decoded.h"
#include "engine/files/Input.h"
#include "engine/files/Signatures.h"

namespace umatscope {
namespace {

/// None of these names other files or addresses, as a playlist does.
constexpr const char* containers =
    "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,mxf,nut,ivf,dv,yuv4mpegpipe,h264,hevc,m4v,mpegvideo,obu,mjpeg,mpjpeg";

/// FFmpeg would take JPEGs in a row for a still image. Null leaves the choice to it.
const AVInputFormat* demuxerFor(std::streambuf& bytes) {
    return formatOf(Input(bytes).peek(signatureBytes)) == Format::Jpeg ? ffmpeg().av_find_input_format("mjpeg")
                                                                       : nullptr;
}

} // namespace

VideoStream::VideoStream(std::streambuf& bytes) : m_io(readingFrom(bytes)) {
    const AVInputFormat* demuxer = demuxerFor(bytes);
    // Newer versions of FFmpeg recognise an HLS playlist only by its file name, which they do not get here.
    const bool isPlaylist = Input(bytes).peek(signatureBytes).starts_with("#EXTM3U");
    AVFormatContext* format = owned(ffmpeg().avformat_alloc_context()).release();
    format->pb = m_io.get();
    format->opaque = &m_complaints;
    format->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) { return AVERROR(EPERM); };
    FfmpegOptions options{{"format_whitelist", containers}, {"protocol_whitelist", ""}};
    const int status = ffmpeg().avformat_open_input(&format, "", demuxer, options.get());
    if (status == AVERROR(EINVAL) || (status < 0 && isPlaylist))
        throw unsupportedForm("a playlist, or a container that holds no plain video");
    if (status < 0)
        throw Error("it is no video, or so damaged or cut short that its frames cannot be found (" +
                    ffmpegErrorText(status) + ')');
    m_format.reset(format);
    findStream();
}

VideoStream::VideoStream(FfmpegPointer<AVFormatContext> device) : m_format(std::move(device)) {
    findStream();
}

void VideoStream::findStream() {
    // A camera says what it gives, and probing it would only make its first frame old.
    if (m_io)
        checked(ffmpeg().avformat_find_stream_info(m_format.get(), nullptr));
    const int index = ffmpeg().av_find_best_stream(m_format.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index < 0 || (m_format->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0)
        throw Error("the file has no video in it");
    m_stream = m_format->streams[index];
    if (const AVCodecParameters& coded = *m_stream->codecpar; coded.width > 0 && coded.height > 0)
        checkedShape(coded.width, coded.height, 3, Depth::U8);
}

void VideoStream::openDecoder() {
    const AVCodec* codec = ffmpeg().avcodec_find_decoder(m_stream->codecpar->codec_id);
    if (codec == nullptr)
        throw unsupportedForm(std::string("this build of FFmpeg has no decoder for ") +
                              ffmpeg().avcodec_get_name(m_stream->codecpar->codec_id));
    FfmpegPointer<AVCodecContext> decoder = owned(ffmpeg().avcodec_alloc_context3(codec));
    checked(ffmpeg().avcodec_parameters_to_context(decoder.get(), m_stream->codecpar));
    decoder->pkt_timebase = m_stream->time_base;
    decoder->opaque = &m_complaints;
    decoder->thread_count = coreCount() > 1 ? 0 : 1;
    decoder->thread_type = m_io ? FF_THREAD_FRAME | FF_THREAD_SLICE : FF_THREAD_SLICE;
    checked(ffmpeg().avcodec_open2(decoder.get(), codec, nullptr));
    m_decoder = std::move(decoder);
}

double VideoStream::usualInterval() const {
    constexpr double withoutRate = 0.04;
    const AVRational rate = m_stream->avg_frame_rate.num > 0 ? m_stream->avg_frame_rate : m_stream->r_frame_rate;
    // A device that states no rate may count its time in frames.
    constexpr double shortestFrame = 1.0 / 240;
    const double tick = av_q2d(m_stream->time_base);
    return rate.num > 0 && rate.den > 0 ? 1 / av_q2d(rate) : tick >= shortestFrame ? tick : withoutRate;
}

const std::int32_t* VideoStream::displayMatrixOf(const AVFrame& frame) const {
    if (const AVFrameSideData* own = ffmpeg().av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX))
        return reinterpret_cast<const std::int32_t*>(own->data);
#if LIBAVCODEC_VERSION_INT < AV_VERSION_INT(60, 31, 0)
    const std::uint8_t* bytes = ffmpeg().av_stream_get_side_data(m_stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#else
    const AVPacketSideData* found = ffmpeg().av_packet_side_data_get(
        m_stream->codecpar->coded_side_data, m_stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const std::uint8_t* bytes = found != nullptr ? found->data : nullptr;
#endif
    return reinterpret_cast<const std::int32_t*>(bytes);
}

int VideoStream::scan(const std::function<void(const AVPacket&)>& visit) {
    while ((m_status = ffmpeg().av_read_frame(m_format.get(), m_packet.get())) >= 0) {
        visit(*m_packet);
        ffmpeg().av_packet_unref(m_packet.get());
    }
    return m_status;
}

bool VideoStream::seek(std::int64_t stamp) {
    if (m_decoder)
        ffmpeg().avcodec_flush_buffers(m_decoder.get());
    m_awaitsKeyFrame = true;
    m_status = 0;
    return ffmpeg().av_seek_frame(m_format.get(), m_stream->index, stamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

void VideoStream::feedDecoder() {
    m_status = ffmpeg().av_read_frame(m_format.get(), m_packet.get());
    if (m_status < 0 && m_status != AVERROR(EAGAIN))
        ffmpeg().avcodec_send_packet(m_decoder.get(), nullptr);
    if (m_status >= 0 && m_packet->stream_index == m_stream->index && m_packet->size > 0) {
        m_awaitsKeyFrame = m_awaitsKeyFrame && (m_packet->flags & AV_PKT_FLAG_KEY) == 0;
        // A transport stream flags a whole packet where its counter jumps, as at the joint of two segments.
        if (((m_packet->flags & AV_PKT_FLAG_CORRUPT) != 0 && !isIn("mpegts")) ||
            (!m_awaitsKeyFrame && ffmpeg().avcodec_send_packet(m_decoder.get(), m_packet.get()) < 0))
            ++m_complaints;
    }
    ffmpeg().av_packet_unref(m_packet.get());
}

FfmpegPointer<AVFrame> VideoStream::nextFrame() {
    constexpr int mostFailuresInARow = 10'000;
    if (!m_decoder)
        openDecoder();
    FfmpegPointer<AVFrame> frame = owned(ffmpeg().av_frame_alloc());
    for (int failures = 0; failures < mostFailuresInARow;) {
        const int status = ffmpeg().avcodec_receive_frame(m_decoder.get(), frame.get());
        if (status >= 0)
            return frame;
        if (status == AVERROR_EOF)
            break;
        if (status != AVERROR(EAGAIN)) {
            ++m_complaints;
            ++failures;
        } else if (feedDecoder(); m_status == AVERROR(EAGAIN)) {
            break;
        }
    }
    return nullptr;
}

} // namespace umatscope
