#pragma once

#include "engine/ops/Operation.h"
#include "engine/ops/call/Plane.h"

namespace umatscope {

class StepDetails;
struct ResultBuffer;

/// How a step is to be run. It is the same for every operation and every back end.
struct StepCall {
    const Step& step;
    Plane& input;
    /// The operation's second input. It is null for the no-data of an image that has none.
    Plane* other = nullptr;
    /// What `input` is. Only its shape is needed for a step that is no part of a chain.
    StepInput stepInput{{input.shape()}};
    std::stop_token stop;
    /// The step's place in its chain, under which an operation may keep what helps its next run.
    std::size_t slot = 0;
    /// See Request::timedStep and Request::tolerance.
    bool wantsMedian = false;
    double tolerance = 0;
    Measurand measurand;

    /// The step may leave its findings to StepResult::completions, and need not wait for the device.
    bool mayQueue = false;
    /// The next step works on masks, so a mask need not be turned into samples.
    bool mayStayPacked = false;
    /// See StepResult. It takes the place of the value in `step`.
    cl::Buffer chosenOnDevice;
    /// On a device: where the result's samples go, in place of a new lease. See UMat::isLikeLease.
    std::shared_ptr<UMat> into;
};

/// What only running a step can tell.
struct StepFindings {
    std::vector<std::string> notices;
    /// Null unless the step gives a table.
    std::shared_ptr<const Table> table;
    /// See HostCall. It has no counts for other steps.
    Histogram distribution;

    // The rest is for a step whose operation is completed by the source text that it is given.
    /// What that text calls the step.
    std::string title;
    /// The values of the parameters that it has turned out to have.
    NamedNumbers values;
    std::optional<Range> range;
    std::size_t unwrittenPixels = 0;
    /// Written beyond the ends of the result's rows.
    std::size_t strayBytes = 0;
    /// Of several launches, by the device's clock.
    std::optional<double> medianMs;
    /// For a replay: all its buffers against the captured ones.
    std::optional<Difference> fromCapture;
    std::shared_ptr<const StepDetails> details;
    /// What it left in its buffers of results, which History does not keep. Null if it has none.
    std::shared_ptr<const std::vector<ResultBuffer>> buffers;
};

struct StepResult {
    /// Finishes a result once the device has run its queue. It gives false if a buffer has proved too small, and the
    /// step must then run again.
    using Completion = std::function<bool(StepResult& result)>;

    /// Null for a step that gives a table or chooses a value.
    std::shared_ptr<Plane> plane;
    StepFindings found;
    /// In the order in which they must be called.
    std::vector<Completion> completions;

    // For a step that chooses on the device.
    /// Its first `int` will hold the value.
    cl::Buffer chosenOnDevice;
    /// The completions set these two.
    Chosen chosen;
    Histogram histogram;
};

} // namespace umatscope
