#pragma once

#include "engine/base/Error.h"
#include "engine/cache/ProgramInfo.h"
#include "engine/ops/KernelRun.h"
#include "engine/ops/LaunchConfig.h"
#include "engine/ops/ThresholdParams.h"

namespace umatscope {

// The messages between a process and its helper. Both are the same executable, so the format has no version.

inline constexpr std::string_view helperFlag = "--kernel-helper";
inline constexpr int helperSocket = 3;

/// One run. The files of the source's and the result's SharedImage travel with it.
struct HelperJob {
    std::string deviceIdentity;
    std::string cacheFolder;
    CachePolicy policy;
    int cacheGeneration = 0;
    std::string source;
    BuildOptions options;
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
    KernelRun run;
    double uploadMs = 0;
    double downloadMs = 0;
    double storeMs = 0;
    std::vector<std::string> notices;
    std::string error;
    ErrorDetails details;

    std::string encode() const;
    static HelperReply decode(std::string_view bytes);
};

} // namespace umatscope
