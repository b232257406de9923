#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/files/video/CameraMode.h"
#include "engine/files/video/FrameConverter.h"
#include "engine/files/video/FrameFacts.h"
#include "engine/files/video/Video.h"
#include "engine/files/video/VideoStream.h"
#include "engine/platform/Cameras.h"
#include "engine/platform/Error.h"

#include <condition_variable>
#include <deque>
#include <fmt/format.h>
#include <thread>

namespace umatscope {
namespace {

bool isGenerated(int number) {
    return number == 0 && std::getenv(generatedCameraVariable) != nullptr;
}

std::optional<CameraMode> modeFor(int number) {
    return isGenerated(number) ? std::nullopt : chooseMode(modesOfCamera(number));
}

/// Gives FFmpeg's status. Without a mode, FFmpeg takes the first format that works.
int openInMode(AVFormatContext*& input, const AVInputFormat* driver, const std::string& address,
               const std::optional<CameraMode>& mode) {
    input = owned(ffmpeg().avformat_alloc_context()).release();
    input->flags |= AVFMT_FLAG_NONBLOCK;
    if (!mode)
        return ffmpeg().avformat_open_input(&input, address.c_str(), driver, nullptr);
    const std::string format(formatNameOf(*mode));
    const std::string size = fmt::format("{}x{}", mode->width, mode->height);
    const std::string rate = fmt::format("{:.2f}", mode->rate);
    input->video_codec_id = format == "mjpeg" ? AV_CODEC_ID_MJPEG : AV_CODEC_ID_RAWVIDEO;
    FfmpegOptions options{{"video_size", size.c_str()},
                          {"pixel_format", format == "mjpeg" ? nullptr : format.c_str()},
                          {"framerate", mode->rate > 0 ? rate.c_str() : nullptr}};
    return ffmpeg().avformat_open_input(&input, address.c_str(), driver, options.get());
}

/// What the camera has agreed to, which need not be what it was asked for.
std::string modeTextOf(const VideoStream& video, const AVFrame& frame) {
    const AVCodecID codec = video.stream().codecpar->codec_id;
    const bool isRaw = codec == AV_CODEC_ID_RAWVIDEO || codec == AV_CODEC_ID_WRAPPED_AVFRAME;
    return cameraModeText(isRaw ? ffmpeg().av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->name
                                : ffmpeg().avcodec_get_name(codec),
                          1 / video.usualInterval());
}

FfmpegPointer<AVFormatContext> openCameraInput(int number) {
    loadFfmpegDevices();
    const char* generated = isGenerated(number) ? std::getenv(generatedCameraVariable) : nullptr;
    const AVInputFormat* driver = ffmpeg().av_find_input_format(generated != nullptr ? "lavfi" : cameraDriver);
    if (driver == nullptr)
        throw Error("FFmpeg here is built without cameras");
    // The filter holds each generated frame back until its time has come.
    const std::string address = generated != nullptr ? generated + std::string(",realtime") : cameraAddress(number);
    if (address.empty())
        throw Error(cameraFailureText(number, AVERROR(ENOENT), false));
    AVFormatContext* input = nullptr;
    const std::optional<CameraMode> mode = modeFor(number);
    int status = openInMode(input, driver, address, mode);
    // A camera can list a mode that it then refuses, as when its USB port lacks the bandwidth.
    if (status < 0 && mode)
        status = openInMode(input, driver, address, std::nullopt);
    if (status < 0)
        throw Error(cameraFailureText(number, status, false));
    return owned(input);
}

/// A thread takes each frame as it comes, so that none waits in the driver.
class Camera final : public Footage {
public:
    explicit Camera(int number)
        : m_number(number), m_video(openCameraInput(number)),
          m_thread([this](const std::stop_token& stop) { capture(stop); }) {}

    Decoded read(int page, const FrameWish& wish, const std::stop_token& stop) override {
        constexpr std::chrono::seconds patience(10);
        std::unique_lock lock(m_mutex);
        m_keepsBacklog = wish.isInTurn;
        if (!m_changed.wait_for(lock, stop, patience, [this] { return !m_frames.empty() || !m_failure.empty(); }))
            throw Error(stop.stop_requested() ? "the run was stopped" : "the camera has sent no frame for 10 seconds");
        if (m_frames.empty())
            throw Error(m_failure);
        const FfmpegPointer<AVFrame> frame = std::move(m_frames.front());
        m_frames.pop_front();
        const int dropped = std::exchange(m_dropped, 0);
        lock.unlock();

        Decoded decoded = m_converter.convert(*frame, nullptr, wish);
        const std::int64_t stamp = frame->best_effort_timestamp;
        const bool isFirst = !m_firstStamp;
        m_firstStamp = m_firstStamp.value_or(stamp);
        decoded.placeInTime(page, 1, static_cast<double>(stamp - *m_firstStamp) * av_q2d(m_video.stream().time_base),
                            m_video.usualInterval());
        describeFrame(m_video, *frame, decoded);
        decoded.cameraMode = modeTextOf(m_video, *frame);
        decoded.isLive = true;
        decoded.droppedFrames = isFirst ? 0 : dropped;
        return decoded;
    }

private:
    void keep(FfmpegPointer<AVFrame> frame) {
        constexpr std::size_t mostWaitingPixels = std::size_t{128} << 20;
        const std::scoped_lock lock(m_mutex);
        const std::size_t room = m_keepsBacklog ? mostWaitingPixels / frame->width / frame->height : 0;
        for (; m_frames.size() > room; ++m_dropped)
            m_frames.pop_front();
        m_frames.push_back(std::move(frame));
        m_changed.notify_all();
    }

    void capture(const std::stop_token& stop) {
        std::string failure;
        try {
            while (!stop.stop_requested() && failure.empty()) {
                if (FfmpegPointer<AVFrame> frame = m_video.nextFrame())
                    keep(std::move(frame));
                else if (m_video.status() == AVERROR(EAGAIN))
                    std::this_thread::sleep_for(std::chrono::milliseconds(1));
                else
                    failure = cameraFailureText(m_number, m_video.status(), true);
            }
        } catch (const std::exception& error) {
            failure = Error::from(error).what();
        }
        const std::scoped_lock lock(m_mutex);
        m_failure = failure;
        m_changed.notify_all();
    }

    int m_number;
    VideoStream m_video;
    FrameConverter m_converter;
    std::optional<std::int64_t> m_firstStamp;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<FfmpegPointer<AVFrame>> m_frames;
    bool m_keepsBacklog = false;
    int m_dropped = 0;
    std::string m_failure;
    std::jthread m_thread;
};

} // namespace

std::optional<int> cameraNumberOf(const Path& name) {
    constexpr std::string_view prefix = "camera:";
    const std::string text = name.string();
    const std::string_view digits = text.starts_with(prefix) ? std::string_view(text).substr(prefix.size()) : "";
    return digits.empty() || digits.size() > 6 || digits.find_first_not_of("0123456789") != std::string_view::npos
               ? std::nullopt
               : std::optional(static_cast<int>(numberIn(digits).value()));
}

std::vector<CameraInfo> availableCameras() {
    std::vector<CameraInfo> cameras = listCameras();
    if (const char* generated = std::getenv(generatedCameraVariable)) {
        std::erase_if(cameras, [](const CameraInfo& camera) { return camera.number == 0; });
        cameras.insert(cameras.begin(), {0, std::string("Generated: ") + generated});
    }
    return cameras;
}

std::string wantedCameraMode(int number) {
    const std::optional<CameraMode> mode = modeFor(number);
    return mode ? fmt::format("{} x {} {}", mode->width, mode->height, cameraModeText(formatNameOf(*mode), mode->rate))
                : "";
}

std::string cameraFailureText(int number, int status, bool hasStarted) {
    // DirectShow has no status of its own for a camera that is busy.
    if (status == AVERROR(EIO) && !hasStarted)
        return "the camera does not start. Another program may be using it, or the system's privacy settings may block "
               "it";
    switch (status) {
    case AVERROR(ENOENT):
        return "there is no such camera. \"umatscope cameras\" lists them";
    case AVERROR(EBUSY):
        return "the camera is busy, since another program uses it";
    case AVERROR(EACCES):
        return "you lack the permission to open " + cameraAddress(number) + ", which the group video usually has";
    case AVERROR(ENODEV):
    case AVERROR(EIO):
    case AVERROR_EOF:
        return "the camera gives no pictures. Has it been unplugged?";
    default:
        return "the camera has failed (" + ffmpegErrorText(status) + ')';
    }
}

std::unique_ptr<Footage> openCamera(int number) {
    return std::make_unique<Camera>(number);
}

} // namespace umatscope
