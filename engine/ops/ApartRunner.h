#pragma once

#include "engine/ops/Operation.h"
#include "engine/ops/histogram/Histogram.h"

#include <chrono>

namespace umatscope {

struct OwnRun;
struct ResultBuffer;

/// What only running a step can tell.
struct StepFindings {
    std::vector<std::string> notices;
    /// Null unless the step gives a table.
    std::shared_ptr<const Table> table;
    /// See HostCall. It has no counts for other steps.
    Histogram distribution;

    // The rest is for a step that runs apart, whose operation is completed by the text that it is given.
    /// What that text calls the step.
    std::string title;
    /// The values of the parameters that it has turned out to have.
    NamedNumbers values;
    std::optional<Range> range;
    std::size_t unwrittenPixels = 0;
    /// Of several launches, by the device's clock.
    std::optional<double> medianMs;
    /// The details, for the folder own/ and its panels.
    std::shared_ptr<const OwnRun> own;
    /// What it left in its buffers of results, which History does not keep. Null if it has none.
    std::shared_ptr<const std::vector<ResultBuffer>> buffers;
};

/// Runs steps in another process, which limits the harm of a crash or an endless loop.
class ApartRunner {
public:
    struct Call {
        const Step& step;
        const Subject& subject;
        const Image& input;
        /// It differs between two calls exactly if the pixels do.
        std::uint64_t inputSerial = 0;
        /// The step's place in its chain.
        std::size_t slot = 0;
        bool wantsMedian = false;
        std::stop_token stop;
        /// See Request.
        double tolerance = 0;
        /// For a step that looks back. It is empty on the first page.
        Image previous;
    };

    virtual ~ApartRunner() = default;
    /// What the process does is recorded as if it had happened here. Throws Error with the cause of any failure.
    virtual Image run(const Call& call, StepFindings& found) = 0;
    /// Waits at most that long for the process to write its programs.
    virtual void finishStoring(std::chrono::milliseconds patience, std::vector<std::string>& notices) = 0;
};

} // namespace umatscope
