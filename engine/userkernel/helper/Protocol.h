#pragma once

#include "engine/base/Contest.h"
#include "engine/cache/ProgramInfo.h"
#include "engine/capture/BufferView.h"
#include "engine/platform/Error.h"
#include "engine/trace/Trace.h"
#include "engine/userkernel/UserKernelRun.h"
#include "engine/userkernel/checking/Sighting.h"
#include "engine/userkernel/instrument/Extent.h"
#include "engine/userkernel/probing/ProbeOrder.h"
#include "engine/userkernel/profiling/KernelCost.h"

namespace umatscope {

// The messages between a process and its helper. Both are the same executable, so the format has no version.

inline constexpr std::string_view helperFlag = "--kernel-helper";

/// A launch with all its bytes, which a check makes up.
struct TrialLaunch {
    Capture launch;
    std::vector<std::size_t> readOnly;
    /// What the guards of the read-only buffers hold.
    std::optional<std::uint8_t> aroundSources;

    static void fields(auto& self, auto& archive) { archive(self.launch, self.readOnly, self.aroundSources); }
};

struct HelperJob {
    enum class Kind : std::uint8_t {
        /// The files of the input's, the further sources' and the result's SharedImage travel with it.
        Run,
        /// Launch the plan and the rival in turns. The result's file stays behind, as for all that follow.
        Duel,
        /// Build the program, and describe the kernels of the plan's entries. It needs no file.
        Inspect,
        /// Say what is known of a replay before its launch.
        Describe,
        /// Give what the last pass would find in each of its buffers, if the image had the job's size.
        Sample,
        /// Launch the passes, and give the picture. It is thinned out to the job's width, unless that is 0.
        Depict,
        /// Launch once with the probe in the source.
        Probe,
        /// Launch a copy that reports its mistakes.
        Search,
        /// Time the last launch, and launch a copy that counts what its lines do.
        Profile,
        /// Launch the trial once, and give its buffers. It needs no file.
        Trial,
        /// A Search in the trial.
        SearchTrial,
        /// Answer once every program has been written.
        FinishStoring,
        /// Build the source and answer with its binary. It needs only the device, the flags, and the plan's source and
        /// options.
        Binary,
    };

    Kind kind = Kind::Run;
    /// Empty for the first device.
    std::string deviceIdentity;
    KernelPlan plan;
    std::string flags;
    std::string cacheFolder;
    CachePolicy policy;
    int cacheGeneration = 0;
    /// See CacheHooks::makeBinary.
    bool makesBinariesInHelper = false;
    /// Each step of a chain keeps its own buffers, and its input while the serial stays.
    std::size_t slot = 0;
    std::uint64_t inputSerial = 0;
    /// For a replay, whose source file holds the Capture: what to show.
    BufferView view;
    bool wantsMedian = false;
    double tolerance = 0;
    /// The program is the one that the job before has inspected, and is not looked up again.
    bool followsInspection = false;
    /// The plan to inspect is a rival, whose program stays out of the cache.
    bool isRival = false;
    WorkSize size;
    KernelPlan rival;
    ProbeOrder probe;
    TrialLaunch trial;
    /// For a copy of the kernel: one for each buffer of its launch.
    std::vector<Extent> extents;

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
    KernelFindings found;
    std::vector<BuiltKernel> kernels;
    /// What a run left in its buffers.
    std::vector<ResultBuffer> buffers;
    Contest contest;
    ProbeAnswer probe;
    SearchResult search;
    KernelCost cost;
    /// Each buffer after a trial or of a sample, or the packed rows of a picture of that shape.
    std::vector<std::string> contents;
    Shape shape;
    /// Of a trial: where the guards of each buffer were written.
    std::vector<std::string> damage;
    std::string binary;
    std::vector<std::string> notices;
    std::string error;
    ErrorDetails details;

    std::string encode() const;
    static HelperReply decode(std::string_view bytes);
};

} // namespace umatscope
