#pragma once

#include "engine/trace/Event.h"

#include <optional>
#include <set>

namespace umatscope {

/// One call of OpenCV, or one call of OpenCL outside it. Its parts add up to its time.
struct Call {
    double startMs = 0;
    /// Among the record's events.
    std::uint64_t firstEvent = 0;
    std::uint64_t downloadedBytes = 0;
    std::uint64_t uploadedBytes = 0;
    std::uint32_t line = 0;
    /// Counts the record's threads.
    std::uint32_t thread = 0;
    /// Among its thread's calls of OpenCV, as the record has it.
    std::uint32_t number = 0;
    /// Builds, waits for the driver's compiles, and the start of OpenCL.
    float compileMs = 0;
    float transferMs = 0;
    /// The host's waits for its kernels, in whichever call they happened.
    float kernelWaitMs = 0;
    /// The rest of its own time.
    float workMs = 0;
    /// The program's own time since the thread's call before it.
    float gapMs = 0;
    /// By the device's clock. It is no part of the host's time.
    float deviceMs = 0;
    std::uint32_t launches = 0;
    Origin origin = Origin::Memory;
    bool fallsBack = false;
    bool hasFailed = false;

    double ms() const { return double{compileMs} + transferMs + kernelWaitMs + workMs; }
    /// As a loop pays it once all is compiled.
    double steadyMs() const { return ms() - compileMs; }
};

/// Something that calls from one line do again and again.
struct Occurrences {
    std::uint64_t count = 0;
    double ms = 0;
    std::uint64_t bytes = 0;
    /// The index of the latest call that has shown it.
    std::uint64_t call = 0;

    explicit operator bool() const { return count > 0; }
    void add(std::uint64_t index, double costMs, std::uint64_t moved = 0) {
        *this = {count + 1, ms + costMs, bytes + moved, index};
    }
};

/// What a script has passed to a call.
struct ScriptArguments {
    /// Its numbers by their names, as a JSON object. It is empty for compiled code.
    std::string values;
    /// Such as "UMat 640x480 u8x3".
    std::vector<std::string> shapes;
};

/// All calls of one function from one line of the watched program.
struct Line {
    std::string file;
    std::uint32_t number = 0;
    /// For OpenCL outside OpenCV: the kernel, or the kind of the event. It is empty for the program's own time after
    /// the calls of a line.
    std::string function;
    std::string caller;
    std::string code;
    /// Its place among the profile's lines. Those for the program's own time are counted after them.
    std::uint32_t index = 0;
    bool isOfOpenCv = false;
    /// Of its latest call.
    ScriptArguments arguments;
    /// Whether any of a script's calls had a UMat, and whether any had arrays alone.
    bool takesUMat = false;
    bool takesMat = false;
    /// Whether its calls differ in which of their arguments are UMats.
    bool mixesKinds = false;
    /// Its calls for which OpenCV used no OpenCL, and the cause as the record gives it.
    Occurrences withoutOpenCl;
    std::string whyOpenClIsUnused;

    std::uint64_t calls = 0;
    std::uint64_t firstCall = 0;
    std::uint64_t lastCall = 0;
    std::uint64_t launches = 0;
    std::uint64_t compiles = 0;
    std::uint64_t diskHits = 0;
    std::uint64_t movedBytes = 0;
    /// The sum of its calls' times, and the part of it that went into compiling.
    double hostMs = 0;
    double compileMs = 0;
    double deviceMs = 0;
    /// The line whose kernel last made the first buffer that this one's took.
    std::optional<std::uint32_t> feeder;

    /// Whether its calls differ in their sizes, and the hash of the latest's.
    bool changesSize = false;
    std::uint32_t sizes = 0;

    /// Programs for kernels that this line had not launched before.
    Occurrences firstBuilds;
    /// Another program for a kernel that it had, with the settings that differed and a few of their changes.
    Occurrences rebuilds;
    std::set<std::string> changedSettings;
    std::vector<std::string> changes;
    bool changesVectorWidth = false;
    /// How many of those had another source than the one before, and the line that built the latest.
    std::uint64_t changedSources = 0;
    std::uint32_t buildingLine = 0;
    /// The driver compiled inside a launch with a new global size, for these kernels. Some may be one row of items.
    Occurrences sizeCompiles;
    std::set<std::string> resizedKernels;
    bool resizesList = false;

    Occurrences fallbacks;
    ScriptArguments fallbackArguments;
    /// The most buffers that a fallback brought to the CPU, and whether any was seen to go back changed.
    std::uint32_t fallbackBuffers = 0;
    HostChange fallbackChange = HostChange::Unknown;
    /// A call in compiled code is seen only up to its last transfer.
    bool isFallbackTimedWhole = false;
    /// It brought its input to the CPU, and launched a kernel on that same buffer.
    Occurrences inputMappings;
    /// Its downloads that went back up, and the line that sent them.
    Occurrences roundTrips;
    std::uint32_t returningLine = 0;
    /// Changed if any download that was checked went back changed.
    HostChange tripChange = HostChange::Unknown;
    Occurrences inPlace;
    Occurrences newQueues;
    std::uint64_t heldQueues = 0;
    std::uint64_t heldPrograms = 0;
    /// Its calls that were a thread's first.
    Occurrences newThreads;
    /// Its calls after which it held more buffers than ever, and how many that were.
    Occurrences growth;
    std::uint64_t heldBuffers = 0;
    std::uint64_t heldBytes = 0;

    /// What its calls that were compared took on a Mat.
    Occurrences onMat;
    /// Of the comparisons whose results differed. The counts are those of the worst.
    Occurrences differences;
    std::uint64_t samples = 0;
    std::uint64_t differingSamples = 0;
    double largestDifference = 0;

    /// As a loop pays it once all is compiled.
    double steadyMs() const { return hostMs - compileMs; }
    bool isOwnTime() const { return function.empty(); }
    /// Such as "threshold" for cv::threshold and cv2.threshold.
    std::string_view shortName() const { return std::string_view(function).substr(function.find_last_of(":.") + 1); }
};

} // namespace umatscope
