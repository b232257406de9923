#include "engine/files/video/FrameFacts.h"

#include <algorithm>
#include <fmt/format.h>

namespace umatscope {
namespace {

bool isYuv(const AVFrame& frame) {
    const AVPixFmtDescriptor& format = *ffmpeg().av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
    return format.nb_components >= 3 && (format.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) == 0;
}

bool isInterlaced(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
    return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
#else
    return frame.interlaced_frame != 0;
#endif
}

Coding codingOf(AVCodecID codec, const AVFrame& frame) {
    // FFmpeg calls these lossy, though each has a lossless mode.
    constexpr std::array alsoLossless{AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1};
    const AVCodecDescriptor* known = ffmpeg().avcodec_descriptor_get(codec);
    if (known == nullptr || (known->props & AV_CODEC_PROP_LOSSY) == 0)
        return isYuv(frame) ? Coding{"the conversion to YUV", Coding::Loss::Possible} : Coding();
    const bool mayBeExact = (known->props & AV_CODEC_PROP_LOSSLESS) != 0 || std::ranges::count(alsoLossless, codec) > 0;
    return {fmt::format("the codec {}", known->name), mayBeExact ? Coding::Loss::Possible : Coding::Loss::Certain};
}

/// cv::VideoCapture converts by the pixel format alone, and its versions differ in how they turn a frame.
std::string videoUnlikeOpenCv(const AVFrame& frame, const Decoded& decoded) {
    constexpr std::array usualMatrices{AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_BT470BG, AVCOL_SPC_SMPTE170M};
    constexpr std::array fullFormats{AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_YUVJ440P,
                                     AV_PIX_FMT_YUVJ411P};
    if (decoded.orientation != 1)
        return "a video that is stored rotated or mirrored";
    if (isYuv(frame) && std::ranges::count(usualMatrices, frame.colorspace) == 0)
        return "a video whose colour matrix is not BT.601";
    if (isYuv(frame) && frame.color_range == AVCOL_RANGE_JPEG && std::ranges::count(fullFormats, frame.format) == 0)
        return "a video whose YUV has the full range";
    return {};
}

} // namespace

void describeFrame(const VideoStream& video, AVFrame& frame, Decoded& decoded) {
    decoded.coding = codingOf(video.stream().codecpar->codec_id, frame);
    decoded.unlikeOpenCv = videoUnlikeOpenCv(frame, decoded);
    if (const AVRational ratio = video.pixelAspectOf(frame); ratio.num > 0 && ratio.num != ratio.den)
        decoded.notices.push_back(fmt::format("The video's pixels are {}:{}. They are shown and saved as squares, and "
                                              "measured so unless you give a pixel size.",
                                              ratio.num, ratio.den));
    if (frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67)
        decoded.notices.push_back(fmt::format(
            "The video has the HDR transfer curve {}. Its values are used as they are stored, without tone mapping.",
            frame.color_trc == AVCOL_TRC_SMPTE2084 ? "PQ" : "HLG"));
    if (isInterlaced(frame))
        decoded.notices.emplace_back("The video is interlaced. Each frame holds the rows of two moments, so the edges "
                                     "of moving objects are combed.");
}

} // namespace umatscope
