#pragma once

#include "engine/base/Bytes.h"
#include "engine/trace/Event.h"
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

/// Tells the Python hook where the layer is.
inline constexpr const char* layerVariable = "UMATSCOPE_WATCH_LAYER";

/// If this is set, the Python hook keeps the arguments of a few frames for the trials, or of many if its value is the
/// one below. It leaves each call in a file of the folder below, named PROCESS-THREAD-CALL.
inline constexpr const char* trialsVariable = "UMATSCOPE_WATCH_TRIALS";
inline constexpr std::string_view trialsAgainstMat = "against-mat";
inline constexpr std::string_view keptFolder = "/../kept/";

/// The layer leaves this file if it was OpenCV that loaded OpenCL.
inline constexpr std::string_view openCvMarkFile = "/../opencv";

/// The number of the frame whose pictures are wanted. The layer leaves each in a file of the folder below, named
/// PROCESS-THREAD-MICROSECONDS-NUMBER. It holds a CallPicture if it ends in ".picture", and a Capture with ".launch".
inline constexpr const char* snapshotVariable = "UMATSCOPE_WATCH_SNAPSHOT";
inline constexpr std::string_view picturesFolder = "/../pictures/";

/// Tells a replacement's builds and launches from the program's own.
inline constexpr std::string_view replacementOption = "-D UMATSCOPE_REPLACEMENT";

/// A text to build in place of each program that holds a certain kernel.
struct Replacement {
    /// Counts those of one watch, from 1.
    std::uint64_t number = 0;
    std::string kernel;
    std::string source;
    /// The first take the place of the program's own defines, and the others serve where it has none.
    std::vector<std::string> options;
    std::vector<std::string> defaults;
    /// As in Directives.
    std::vector<std::string> local;
    std::vector<std::string> item;

    static void fields(auto& self, auto& archive) {
        archive(self.number, self.kernel, self.source, self.options, self.defaults, self.local, self.item);
    }
};

/// A transfer of less is a sum or a histogram rather than an image.
inline constexpr std::uint64_t smallestImageBytes = 2048;

enum class MessageKind : std::uint8_t {
    // These four begin a call.
    Build,
    Launch,
    Transfer,
    Script,
    Returned,
    Built,
    Completed,
    Unused,
    // These are about no call.
    BinaryQuery,
    Waited,
    Waiting,
    Freed,
    QueueMade,
    Swap
};

/// A return address as the file of its program or library has it.
struct CodeAddress {
    /// Empty if it is that of the address before.
    std::string file;
    std::uint64_t address = 0;

    static void fields(auto& self, auto& archive) { archive(self.file, self.address); }
};

/// Who made an OpenCL call, and when. It comes first in the messages of builds, launches and transfers.
struct CallStart {
    int thread = 0;
    double startMs = 0;
    /// Such as "cv::threshold". Empty without symbols.
    std::string function;
    /// Counts the calls of such functions in this thread.
    std::uint32_t call = 0;

    /// A script knows its line.
    std::string file;
    std::uint32_t line = 0;
    /// Of compiled code: the innermost CodeAddresses outside OpenCV, as a ByteWriter packs their list.
    std::string callers;
    /// What the program has called has no symbol, so `function` is only one that was called in turn.
    bool isFunctionHidden = false;

    static void fields(auto& self, auto& archive) {
        archive(self.thread, self.startMs, self.function, self.call, self.file, self.line, self.callers,
                self.isFunctionHidden);
    }
};

/// A call of OpenCV from a script, which encloses the OpenCL calls that follow until it returns.
struct ScriptCallBegun {
    static constexpr MessageKind kind = MessageKind::Script;
    /// Such as "UMat 640x480 u8x3;Mat 5x5 u8".
    std::string shapes;
    /// Its numbers by their names, as a JSON object. It is empty if they and the shapes are as in its line's last call.
    std::string values;

    static void fields(auto& self, auto& archive) { archive(self.shapes, self.values); }
};

/// Why OpenCV uses no OpenCL for a script's UMat.
struct OpenClUnused {
    static constexpr MessageKind kind = MessageKind::Unused;
    std::string cause;

    static void fields(auto& self, auto& archive) { archive(self.cause); }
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
    std::uint64_t heldPrograms = 0;

    static void fields(auto& self, auto& archive) {
        archive(self.program, self.creationMs, self.device, self.log, self.heldPrograms);
    }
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
    /// The same for a recent download of any buffer.
    bool isFromDownload = false;
    HostChange hostChange = HostChange::Unknown;

    static void fields(auto& self, auto& archive) {
        archive(self.isUpload, self.way, self.buffer, self.bytes, self.isReturn, self.isFromDownload, self.hostChange);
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

/// Sent before and after clFinish and clWaitForEvents.
struct ThreadWaiting {
    static constexpr MessageKind kind = MessageKind::Waiting;
    int thread = 0;
    bool hasEnded = false;
    double startMs = 0;
    double ms = 0;

    static void fields(auto& self, auto& archive) { archive(self.thread, self.hasEnded, self.startMs, self.ms); }
};

/// The program has released a buffer or an image for the last time.
struct MemoryFreed {
    static constexpr MessageKind kind = MessageKind::Freed;
    std::uint64_t buffer = 0;

    static void fields(auto& self, auto& archive) { archive(self.buffer); }
};

struct QueueMade {
    static constexpr MessageKind kind = MessageKind::QueueMade;
    int thread = 0;
    double ms = 0;
    /// How many the process has not released.
    std::uint64_t held = 0;

    static void fields(auto& self, auto& archive) { archive(self.thread, self.ms, self.held); }
};

/// From now on a program's launches come from a Replacement, or it has failed. Number 0 is the original.
struct KernelSwapped {
    static constexpr MessageKind kind = MessageKind::Swap;

    std::uint64_t number = 0;
    std::string kernel;
    /// Empty if it runs.
    std::string problem;
    double atMs = 0;

    /// If it is not 0, nothing has changed, but the running text has met this width, which its items do not divide.
    std::uint64_t unevenWidth = 0;

    static void fields(auto& self, auto& archive) {
        archive(self.number, self.kernel, self.problem, self.atMs, self.unevenWidth);
    }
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
