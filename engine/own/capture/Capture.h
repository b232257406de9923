#pragma once

#include "engine/trace/Launch.h"

#include <string>
#include <vector>

namespace umatscope {

/// One launch of someone's program, with all that it read and wrote. docs/stored-files.md describes its file.
struct Capture {
    /// Of all buffers together.
    static constexpr std::uint64_t mostBytes = std::uint64_t{512} << 20;

    struct Buffer {
        std::string before;
        /// Empty if the launch changed nothing.
        std::string changed;

        const std::string& after() const { return changed.empty() ? before : changed; }
        static void fields(auto& self, auto& archive) { archive(self.before, self.changed); }
    };

    struct Passed {
        enum class Kind : std::uint8_t { Bytes, Memory, Local };

        Kind kind = Kind::Bytes;
        /// A buffer's index, or the size of local memory.
        std::uint64_t number = 0;
        std::string bytes;

        static void fields(auto& self, auto& archive) { archive(self.kind, self.number, self.bytes); }
    };

    std::string kernel;
    /// Such as "cv::erode". Empty without symbols.
    std::string function;
    std::string device;
    std::string source;
    std::string options;
    NdRange range;
    std::vector<Passed> arguments;
    std::vector<Buffer> buffers;

    static void fields(auto& self, auto& archive) {
        archive(self.kernel, self.function, self.device, self.source, self.options, self.range.dimensions,
                self.range.global, self.range.local, self.range.offset, self.arguments, self.buffers);
    }
};

} // namespace umatscope
