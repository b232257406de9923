#pragma once

#include "engine/base/Bytes.h"
#include "engine/trace/Launch.h"

#include <algorithm>
#include <string>
#include <vector>

namespace umatscope {

/// A sampler, in OpenCL's numbers.
struct SamplerMode {
    std::uint32_t isNormalised = 0;
    std::uint32_t addressing = 0;
    std::uint32_t filter = 0;

    bool operator==(const SamplerMode&) const = default;
};

/// An OpenCL image, in OpenCL's numbers. Its bytes lie in a buffer of a capture, with no gap between rows.
struct ImageForm {
    std::uint64_t buffer = 0;
    std::uint64_t objectType = 0;
    std::uint64_t channelOrder = 0;
    std::uint64_t channelType = 0;
    std::uint64_t pixelBytes = 0;
    /// Width, height, and depth or the size of an array. Each is at least 1.
    NdRange::Sizes region{};

    bool operator==(const ImageForm&) const = default;
};

/// One launch of someone's program, with all that it read and wrote. tests/data/stored/README.md describes its file.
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
        enum class Kind : std::uint8_t { Bytes, Memory, Local, Sampler };

        Kind kind = Kind::Bytes;
        /// A buffer's index, or the size of local memory.
        std::uint64_t number = 0;
        /// A value as it was passed, or a SamplerMode.
        std::string bytes;

        SamplerMode samplerMode() const {
            SamplerMode mode;
            ByteReader{bytes}(mode);
            return mode;
        }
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
    std::vector<ImageForm> images;

    /// Null for a plain buffer.
    const ImageForm* formOf(std::size_t buffer) const {
        const auto found = std::ranges::find(images, buffer, &ImageForm::buffer);
        return found != images.end() ? &*found : nullptr;
    }

    static void fields(auto& self, auto& archive) {
        fieldsOfFirstVersion(self, archive);
        archive(self.images);
    }
    static void fieldsOfFirstVersion(auto& self, auto& archive) {
        archive(self.kernel, self.function, self.device, self.source, self.options, self.range.dimensions,
                self.range.global, self.range.local, self.range.offset, self.arguments, self.buffers);
    }
};

} // namespace umatscope
