#pragma once

#include "engine/files/video/VideoStream.h"

#include <optional>
#include <stop_token>
#include <vector>

namespace umatscope {

/// Which frames a file has, in the order shown. Frames count from 0 here.
struct FrameIndex {
    struct Key {
        int frame = 0;
        /// Containers seek by the time at which a packet is decoded, or by the later one at which it is shown.
        std::int64_t decodingStamp = 0;
    };

    /// In the stream's time base. They rise, unless `isCounted`.
    std::vector<std::int64_t> stamps;
    std::vector<Key> keys;
    /// The stamps cannot name a frame, which is then known only by counting from the start.
    bool isCounted = false;
    bool isCutShort = false;

    /// Reads the file once. Where its packets do not tell its frames, it decodes them too. Throws Error if it has none.
    static FrameIndex of(std::streambuf& bytes, const std::stop_token& stop);

    int size() const { return static_cast<int>(stamps.size()); }
    std::optional<int> frameAt(std::int64_t stamp) const;
};

} // namespace umatscope
