#pragma once

#include "engine/base/Bytes.h"
#include "engine/trace/Launch.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace umatscope {

// What the layer inside a watched process tells the collector. Both come from one build, so this is no stored format.
// Each message is its kind, the number of the OpenCL call that it is about, and then its fields.

/// Names the folder in which the layer leaves its messages. Without it the layer does nothing.
inline constexpr const char* spoolVariable = "UMATSCOPE_WATCH_SPOOL";

/// Lists the launches to capture, each as KERNEL:N with a space after it. For each the layer leaves a file beside the
/// spools, named by its place in that list, with a Capture or with the reason why there is none.
inline constexpr const char* captureVariable = "UMATSCOPE_WATCH_CAPTURE";
inline constexpr std::string_view claimedPrefix = "/../claimed-";
inline constexpr std::string_view capturedPrefix = "/../captured-";
inline constexpr std::string_view refusedPrefix = "/../refused-";

/// A transfer of less is a sum or a histogram rather than an image.
inline constexpr std::uint64_t smallestImageBytes = 2048;

enum class MessageKind : std::uint8_t { Build, Launch, Transfer, Returned, Built, Completed, BinaryQuery, Waited };

/// Who made an OpenCL call, and when. It comes first in the messages of builds, launches and transfers.
struct CallStart {
    int thread = 0;
    double startMs = 0;
    /// Such as "cv::threshold". Empty without symbols.
    std::string function;
    /// Counts the calls of such functions in this thread.
    std::uint32_t call = 0;

    static void fields(auto& self, auto& archive) { archive(self.thread, self.startMs, self.function, self.call); }
};

struct BuildBegun {
    static constexpr MessageKind kind = MessageKind::Build;
    bool isFromBinary = false;
    std::string options;
    std::string source;

    static void fields(auto& self, auto& archive) { archive(self.isFromBinary, self.options, self.source); }
};

/// Comes just before a build's CallReturned.
struct BuildEnded {
    static constexpr MessageKind kind = MessageKind::Built;
    std::uint64_t program = 0;
    /// What creating the program took, which is where some drivers read a binary.
    double creationMs = 0;
    std::string device;
    std::string log;

    static void fields(auto& self, auto& archive) { archive(self.program, self.creationMs, self.device, self.log); }
};

struct PassedArgument {
    enum class Kind : std::uint8_t { Unset, Scalar, Buffer, Image, Sampler, Local, SharedPointer };

    Kind kind = Kind::Unset;
    /// Of a buffer, an image or local memory.
    std::uint64_t size = 0;
    /// Counts the buffers and images of a process, from 1.
    std::uint64_t buffer = 0;
    /// What was passed, which for a buffer is its handle.
    std::string bytes;

    static void fields(auto& self, auto& archive) { archive(self.kind, self.size, self.buffer, self.bytes); }
};

struct LaunchBegun {
    static constexpr MessageKind kind = MessageKind::Launch;
    std::uint64_t program = 0;
    std::string kernel;
    NdRange range;
    bool waitsForEvents = false;
    std::vector<PassedArgument> arguments;

    static void fields(auto& self, auto& archive) {
        archive(self.program, self.kernel, self.range, self.waitsForEvents, self.arguments);
    }
};

struct TransferBegun {
    static constexpr MessageKind kind = MessageKind::Transfer;
    /// Creation is a buffer or an image that is made from host memory.
    enum class Way : std::uint8_t { Copy, Map, Creation };

    bool isUpload = false;
    Way way = Way::Copy;
    std::uint64_t buffer = 0;
    std::uint64_t bytes = 0;
    /// An upload from the very memory to which this buffer was last downloaded.
    bool isReturn = false;

    static void fields(auto& self, auto& archive) {
        archive(self.isUpload, self.way, self.buffer, self.bytes, self.isReturn);
    }
};

struct CallReturned {
    static constexpr MessageKind kind = MessageKind::Returned;
    double ms = 0;
    int status = 0;
    /// A CommandCompleted will follow.
    bool isQueued = false;

    static void fields(auto& self, auto& archive) { archive(self.ms, self.status, self.isQueued); }
};

struct CommandCompleted {
    static constexpr MessageKind kind = MessageKind::Completed;
    std::uint64_t queue = 0;
    int status = 0;
    /// By the device's clock. All are 0 if it has none.
    std::uint64_t queuedNs = 0;
    std::uint64_t submittedNs = 0;
    std::uint64_t startNs = 0;
    std::uint64_t endNs = 0;

    static void fields(auto& self, auto& archive) {
        archive(self.queue, self.status, self.queuedNs, self.submittedNs, self.startNs, self.endNs);
    }
};

/// A thread has waited for its commands, whose times are still to come.
struct ThreadWaited {
    static constexpr MessageKind kind = MessageKind::Waited;
    int thread = 0;

    static void fields(auto& self, auto& archive) { archive(self.thread); }
};

/// Sent before and after a query of a program's binary, in which PoCL compiles once more.
struct BinaryQueried {
    static constexpr MessageKind kind = MessageKind::BinaryQuery;
    std::uint64_t program = 0;
    bool hasEnded = false;
    double startMs = 0;
    double ms = 0;

    static void fields(auto& self, auto& archive) { archive(self.program, self.hasEnded, self.startMs, self.ms); }
};

} // namespace umatscope
