#pragma once

#include "engine/files/video/Ffmpeg.h"

#include <functional>

namespace umatscope {

/// The best video stream of a file or a device, with its decoder.
class VideoStream {
public:
    /// Throws Error if the bytes hold no video in a container that opens here.
    explicit VideoStream(std::streambuf& bytes);
    /// For an input that is open already. Its decoder holds no frame back.
    explicit VideoStream(FfmpegPointer<AVFormatContext> device);
    VideoStream(const VideoStream&) = delete;
    VideoStream& operator=(const VideoStream&) = delete;
    ~VideoStream() = default;

    const AVFormatContext& container() const { return *m_format; }
    const AVStream& stream() const { return *m_stream; }
    /// What the file says of its rate, as the seconds from one frame to the next.
    double usualInterval() const;
    /// The nine numbers that say how to turn that frame, or null.
    const std::int32_t* displayMatrixOf(const AVFrame& frame) const;
    /// A pixel's width over its height, as the container or else the frame states it. It is 0 if neither does.
    AVRational pixelAspectOf(AVFrame& frame) const {
        return ffmpeg().av_guess_sample_aspect_ratio(m_format.get(), m_stream, &frame);
    }
    /// Whether the container is FFmpeg's demuxer of that name.
    bool isIn(std::string_view demuxer) const { return demuxer == m_format->iformat->name; }
    /// How often the demuxer or the decoder has found something wrong.
    int complaints() const { return m_complaints; }

    /// Hands `visit` the remaining packets of all streams, without decoding any. Gives the status that has ended them.
    int scan(const std::function<void(const AVPacket&)>& visit);
    /// Goes to a key frame that is not later than that. It may be false to the word, so the caller must look.
    bool seek(std::int64_t stamp);
    /// Null if there is none. `status` is then why, and is EAGAIN for a device that has no frame yet.
    FfmpegPointer<AVFrame> nextFrame();
    int status() const { return m_status; }

private:
    void findStream();
    void openDecoder();
    void feedDecoder();

    Complaints m_complaints = 0;
    FfmpegPointer<AVIOContext> m_io;
    FfmpegPointer<AVFormatContext> m_format;
    AVStream* m_stream = nullptr;
    FfmpegPointer<AVCodecContext> m_decoder;
    FfmpegPointer<AVPacket> m_packet = owned(ffmpeg().av_packet_alloc());
    bool m_awaitsKeyFrame = false;
    int m_status = 0;
};

} // namespace umatscope
