#pragma once

#include "engine/base/Error.h"
#include "engine/cache/ProgramInfo.h"
#include "engine/ops/threshold/LaunchConfig.h"
#include "engine/ops/threshold/ThresholdParams.h"
#include "engine/trace/Trace.h"

namespace umatscope {

// The messages between a process and its helper. Both are the same executable, so the format has no version.

inline constexpr std::string_view helperFlag = "--kernel-helper";
inline constexpr int helperSocket = 3;

struct HelperJob {
    enum class Kind : std::uint8_t {
        /// The files of the source's and the result's SharedImage travel with it.
        Run,
        /// Answer once every program has been written.
        FinishStoring,
        /// Build the source and answer with its binary. It needs only the device, the source, options and flags.
        Binary,
    };

    Kind kind = Kind::Run;
    std::string deviceIdentity;
    std::string source;
    BuildOptions options;
    std::string flags;
    std::string cacheFolder;
    CachePolicy policy;
    int cacheGeneration = 0;
    /// See CacheHooks::makeBinary.
    bool makesBinariesApart = false;
    Shape shape;
    ThresholdParams params;
    LaunchConfig launch;

    std::string encode() const;
    static HelperJob decode(std::string_view bytes);
};

struct HelperReply {
    /// The first three tell what the helper starts on. A job ends with one of the others.
    enum class Kind : std::uint8_t { Compiling, Launching, Finishing, Done, Failed, Corrupted };

    Kind kind = Kind::Done;
    /// Of this job. Its look-up has neither options nor a reason.
    std::vector<Event> events;
    /// Of storing the programs of earlier jobs.
    std::vector<Event> storing;
    std::size_t unwrittenPixels = 0;
    std::string binary;
    std::vector<std::string> notices;
    std::string error;
    ErrorDetails details;

    std::string encode() const;
    static HelperReply decode(std::string_view bytes);
};

} // namespace umatscope
