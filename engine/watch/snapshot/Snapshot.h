#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace umatscope {

/// An image that a watched call took or gave, with its channels in OpenCV's order.
struct CallPicture {
    std::uint32_t process = 0;
    std::uint32_t thread = 0;
    /// A moment during its call, on the record's clock.
    double atMs = 0;
    std::uint8_t isOutput = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t channels = 0;
    /// Such as "u8".
    std::string depth;
    /// Row after row, with no padding.
    std::string samples;

    static void fields(auto& self, auto& archive) {
        archive(self.process, self.thread, self.atMs, self.isOutput, self.width, self.height, self.channels, self.depth,
                self.samples);
    }
};

/// One frame of a watched program with its pictures. tests/data/stored/README.md describes its file.
struct Snapshot {
    /// What each process may keep of pictures, and so what a snapshot can hold of them.
    static constexpr std::uint64_t mostBytes = std::uint64_t{512} << 20;
    /// Of one frame.
    static constexpr int mostCalls = 256;
    static constexpr int mostCallsOfALine = 16;
    /// A longer record is cut down to its builds and that frame.
    static constexpr std::uint64_t mostRecordBytes = std::uint64_t{32} << 20;

    /// From 1.
    std::uint64_t frame = 0;
    std::string record;
    std::vector<CallPicture> pictures;

    static void fields(auto& self, auto& archive) { archive(self.frame, self.record, self.pictures); }
};

} // namespace umatscope
