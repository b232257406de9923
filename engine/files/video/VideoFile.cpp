#include "engine/base/StopCheck.h"
#include "engine/files/video/FrameConverter.h"
#include "engine/files/video/FrameFacts.h"
#include "engine/files/video/FrameIndex.h"
#include "engine/files/video/Video.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

class VideoFile final : public Footage {
public:
    VideoFile(std::streambuf& bytes, const std::stop_token& stop)
        : m_bytes(bytes), m_index(FrameIndex::of(bytes, stop)) {
        rewind();
    }

    Decoded read(int page, const FrameWish& wish, const std::stop_token& stop) override {
        if (!wish.isInTurn || page <= 1)
            requirePage(page, m_index.size());
        const bool isFound = page <= m_index.size() && reach(page - 1, StopCheck(stop));
        if (!isFound && (!wish.isInTurn || page == 1))
            throw Error(fmt::format("the video is damaged: no frame from {} on decodes", page));
        Decoded decoded = isFound ? m_converter.convert(*m_frame, m_video->displayMatrixOf(*m_frame), wish) : Decoded();
        if (isFound)
            describe(decoded);
        // Decoders also complain of the frames that a seek has made them miss.
        const bool isDamaged =
            (isFound ? m_at != page - 1 || m_frame->decode_error_flags != 0 : page <= m_index.size()) ||
            (!m_hasSought && !m_index.isCutShort && m_video->complaints() > m_complaintsAtStart);
        if (isDamaged && m_firstDamaged == 0)
            m_firstDamaged = std::min(page, m_index.size());
        if (m_firstDamaged > 0 && page >= m_firstDamaged)
            decoded.notices.push_back(
                fmt::format("The video is damaged, first near frame {}. Frames that do not decode are "
                            "left out, and FFmpeg patches up the others.",
                            m_firstDamaged));
        if (m_index.isCutShort)
            decoded.notices.push_back(
                fmt::format("The video is cut short, and its first {} frames are used.", m_index.size()));
        return decoded;
    }

private:
    void describe(Decoded& decoded) const {
        decoded.placeInTime(m_at + 1, m_index.size(), secondsOf(m_at), meanInterval());
        describeFrame(*m_video, *m_frame, decoded);
        if (m_firstSize != std::pair(m_frame->width, m_frame->height))
            decoded.notices.push_back(fmt::format("The video's size changes from {} x {} to {} x {}. Frames are not "
                                                  "scaled, so their measures in pixels cannot be compared.",
                                                  m_firstSize.first, m_firstSize.second, m_frame->width,
                                                  m_frame->height));
        if (m_video->isIn("mjpeg") || m_video->isIn("mpjpeg"))
            decoded.notices.push_back(fmt::format(
                "A stream of JPEGs stores no times, so its frames are taken to lie {:g} s apart.", meanInterval()));
    }

    double secondsOf(int frame) const {
        const AVRational base = m_video->stream().time_base;
        return m_index.isCounted
                   ? frame * m_video->usualInterval()
                   : static_cast<double>(m_index.stamps[frame] - m_index.stamps.front()) * base.num / base.den;
    }

    double meanInterval() const {
        const int last = m_index.size() - 1;
        return last > 0 ? secondsOf(last) / last : m_video->usualInterval();
    }

    /// It decodes the first frame, since only that packet may bring what all frames need, such as the palette.
    void rewind() {
        m_frame.reset();
        m_video.emplace(m_bytes);
        m_at = -1;
        m_hasSought = false;
        m_complaintsAtStart = m_video->complaints();
        if (advance())
            m_firstSize = {m_frame->width, m_frame->height};
    }

    /// False at the end.
    bool advance() {
        while ((m_frame = m_video->nextFrame())) {
            const std::int64_t stamp = m_frame->best_effort_timestamp;
            const std::optional<int> frame =
                m_index.isCounted || (stamp == AV_NOPTS_VALUE && m_at >= 0) ? m_at + 1 : m_index.frameAt(stamp);
            if (frame > m_at && frame < m_index.size()) {
                m_at = *frame;
                return true;
            }
        }
        m_at = m_index.size();
        return false;
    }

    /// Goes to a frame that is not later than `wanted`. Each seek that lands too late is repeated from twice as far
    /// back.
    void approach(int wanted) {
        const auto keys =
            std::ranges::upper_bound(m_index.keys, wanted, {}, &FrameIndex::Key::frame) - m_index.keys.begin();
        // A seek empties the decoder's threads, which costs about as much as these frames.
        constexpr int nearFrames = 16;
        if (m_at >= 0 && m_at < wanted && (keys == 0 || m_index.keys[keys - 1].frame <= m_at + nearFrames))
            return;
        for (std::ptrdiff_t back = 1; back < keys; back *= 2) {
            const FrameIndex::Key& key = m_index.keys[keys - back];
            m_at = -1;
            m_hasSought = true;
            if (m_video->seek(back == 1 ? m_index.stamps[key.frame] : key.decodingStamp) && advance() &&
                m_at <= wanted && !needsEarlierFrames(wanted))
                return;
        }
        if (m_at >= wanted || m_hasSought)
            rewind();
    }

    /// Frames that are shown before the key frame at which a seek has landed can refer to the one before that.
    bool needsEarlierFrames(int wanted) const {
        const auto landed = std::ranges::lower_bound(m_index.keys, m_at, {}, &FrameIndex::Key::frame);
        return m_frame->pict_type != AV_PICTURE_TYPE_I && (landed == m_index.keys.end() || landed->frame > wanted);
    }

    bool reach(int wanted, const StopCheck& check) {
        if (m_at == wanted && m_frame)
            return true;
        if (m_at + 1 != wanted)
            approach(wanted);
        while (m_at < wanted && advance())
            check.throwIfStopped(HUGE_VAL);
        return m_frame != nullptr;
    }

    std::streambuf& m_bytes;
    FrameIndex m_index;
    std::optional<VideoStream> m_video;
    FrameConverter m_converter;
    /// The frame that was decoded last, and its place from 0.
    FfmpegPointer<AVFrame> m_frame;
    int m_at = -1;
    std::pair<int, int> m_firstSize;
    bool m_hasSought = false;
    int m_complaintsAtStart = 0;
    int m_firstDamaged = 0;
};

} // namespace

std::unique_ptr<Footage> openVideo(std::streambuf& bytes, const std::stop_token& stop) {
    return std::make_unique<VideoFile>(bytes, stop);
}

} // namespace umatscope
