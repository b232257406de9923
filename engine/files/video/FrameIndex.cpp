#include "engine/files/video/FrameIndex.h"

#include "engine/base/StopCheck.h"

#include <algorithm>
#include <cmath>

namespace umatscope {
namespace {

bool rises(const std::vector<std::int64_t>& stamps) {
    return !stamps.empty() && stamps.front() != AV_NOPTS_VALUE &&
           std::ranges::adjacent_find(stamps, std::greater_equal()) == stamps.end();
}

/// Pairs of fields and hidden frames make packets that are no frames.
bool hasFrameForEachPacket(const AVCodecParameters& coded) {
    return coded.codec_id != AV_CODEC_ID_VP8 &&
           (coded.codec_id != AV_CODEC_ID_H264 || coded.field_order <= AV_FIELD_PROGRESSIVE);
}

struct Scanned {
    /// Its keys have no frames yet.
    FrameIndex index;
    std::vector<std::int64_t> keyStamps;
    bool tellsFrames = true;
    /// The packets that bring a palette, which then holds for all frames up to the next.
    int palettes = 0;
};

Scanned scanPackets(std::streambuf& bytes, const StopCheck& check) {
    // An MPEG-4 frame that repeats the one before it is this short, and is not decoded.
    constexpr int emptyFrameBytes = 8;
    VideoStream video(bytes);
    const AVStream& stream = video.stream();
    Scanned scanned{.tellsFrames = hasFrameForEachPacket(*stream.codecpar)};
    FrameIndex& index = scanned.index;
    const int complaintsBefore = video.complaints();
    double endSeconds = 0;
    std::int64_t packets = 0;
    bool endsInPartOfFrame = false;
    const int status = video.scan([&](const AVPacket& packet) {
        check.throwIfStopped(HUGE_VAL);
        const std::int64_t decodingStamp = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
        endSeconds = std::max(endSeconds, (static_cast<double>(std::max(packet.pts, decodingStamp)) +
                                           static_cast<double>(packet.duration)) *
                                              av_q2d(video.container().streams[packet.stream_index]->time_base));
        if (packet.stream_index != stream.index)
            return;
        ++packets;
        const bool isFrame = packet.size > 0 && (packet.flags & AV_PKT_FLAG_DISCARD) == 0;
        index.isCutShort = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
        endsInPartOfFrame = index.isCutShort && isFrame;
        if (isFrame)
            index.stamps.push_back(packet.pts);
        if ((packet.flags & AV_PKT_FLAG_KEY) != 0) {
            index.keys.push_back({0, decodingStamp});
            scanned.keyStamps.push_back(packet.pts != AV_NOPTS_VALUE ? packet.pts : decodingStamp);
        }
        if (ffmpeg().av_packet_get_side_data(&packet, AV_PKT_DATA_PALETTE, nullptr) != nullptr)
            ++scanned.palettes;
        if (stream.codecpar->codec_id == AV_CODEC_ID_MPEG4 && packet.size <= emptyFrameBytes)
            scanned.tellsFrames = false;
    });
    // Elsewhere such a packet can well be whole, as where segments of a transport stream were joined.
    if (endsInPartOfFrame)
        index.stamps.pop_back();
    const double claimedSeconds = static_cast<double>(video.container().duration) / AV_TIME_BASE;
    const bool endsEarly = claimedSeconds > endSeconds + 1.5 * video.usualInterval() || stream.nb_frames > packets;
    // The last boundary of a multipart stream begins a part that never comes.
    const bool endsWell = status == AVERROR_EOF || video.isIn("mpjpeg");
    index.isCutShort = index.isCutShort || !endsWell || claimedSeconds > endSeconds + 1 ||
                       (endsEarly && video.complaints() > complaintsBefore);

    std::ranges::sort(index.stamps);
    // A recording that starts between two key frames has packets that give no picture.
    scanned.tellsFrames = scanned.tellsFrames && rises(index.stamps) && !scanned.keyStamps.empty() &&
                          scanned.keyStamps.front() <= index.stamps.front();
    return scanned;
}

} // namespace

FrameIndex FrameIndex::of(std::streambuf& bytes, const std::stop_token& stop) {
    const StopCheck check(stop);
    auto [index, keyStamps, tellsFrames, palettes] = scanPackets(bytes, check);
    if (!tellsFrames) {
        index.stamps.clear();
        VideoStream video(bytes);
        while (const FfmpegPointer<AVFrame> frame = video.nextFrame()) {
            check.throwIfStopped(HUGE_VAL);
            // The last frames of an AVI come out of the decoder without a stamp.
            const std::int64_t stamp = frame->best_effort_timestamp;
            index.stamps.push_back(stamp != AV_NOPTS_VALUE || index.size() < 2 || index.stamps.back() == AV_NOPTS_VALUE
                                       ? stamp
                                       : 2 * index.stamps.back() - *(index.stamps.end() - 2));
        }
        index.isCounted = !rises(index.stamps);
    }
    if (index.stamps.empty())
        throw Error(index.isCutShort ? "the file is cut short before its first frame"
                                     : "the video has no frame that decodes");
    for (std::size_t key = 0; key < keyStamps.size(); ++key)
        index.keys[key].frame =
            static_cast<int>(std::ranges::lower_bound(index.stamps, keyStamps[key]) - index.stamps.begin());
    // A seek would skip the change of a palette.
    if (index.isCounted || palettes > 1 || !std::ranges::is_sorted(index.keys, {}, &Key::frame))
        index.keys.clear();
    return index;
}

std::optional<int> FrameIndex::frameAt(std::int64_t stamp) const {
    const auto found = std::ranges::lower_bound(stamps, stamp);
    return isCounted || found == stamps.end() || *found != stamp
               ? std::nullopt
               : std::optional(static_cast<int>(found - stamps.begin()));
}

} // namespace umatscope
