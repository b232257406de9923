#pragma once

#include "engine/image/Image.h"

#include <ostream>

namespace umatscope {

/// Writes frames with their times: losslessly as FFV1 in Matroska, or for showing as H.264 in MP4.
class VideoWriter {
public:
    /// `extension` is "mkv" or "mp4", and `interval` the usual seconds from one frame to the next.
    /// If it `isLive`, no frame is held back, and the bytes after each `add` are a file that plays.
    VideoWriter(std::ostream& output, std::string extension, double interval, bool isLive = false);
    VideoWriter(const VideoWriter&) = delete;
    VideoWriter& operator=(const VideoWriter&) = delete;
    ~VideoWriter();

    /// Throws Error, naming a format that would do, if this one cannot hold the image.
    void add(const Image& image, double seconds);
    void finish();

private:
    class Encoder;

    std::ostream& m_output;
    std::string m_extension;
    double m_interval;
    bool m_isLive;
    std::unique_ptr<Encoder> m_encoder;
};

} // namespace umatscope
