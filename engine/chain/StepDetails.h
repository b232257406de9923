#pragma once

#include "engine/base/Contest.h"
#include "engine/chain/KernelProblem.h"
#include "engine/ops/Parameter.h"

namespace umatscope {

struct Engine;
struct Report;
struct Request;
struct StepReport;

/// What the run of a step's source text has shown, and what more can be asked of that text. In each function, `done` or
/// the focused step of `report` is the one that holds this object.
class StepDetails {
public:
    virtual ~StepDetails() = default;

    /// The further sources that take an image from the user.
    virtual std::vector<std::string> imageSources() const = 0;
    /// Throws an Error of usage if the step was given a value that it has not, or a wrong one, or lacks an image.
    virtual void requireKnownValues(const StepReport& done) const = 0;
    /// Times the kernel in turns with the captured one, the pinned result's or ours. Nothing if it has no rival.
    virtual std::optional<Contest> contest(Engine& engine, const Request& request, const Report& report) const = 0;
    /// What a few small launches on the device show, which costs little enough for every new text.
    virtual std::vector<KernelProblem> quickCheck(Engine& engine, const Request& request,
                                                  const Report& report) const = 0;
    /// A C++ function for OpenCV that builds, binds and runs the kernel as that step did. See kernelCode.
    virtual std::string code(const StepReport& done) const = 0;
    /// A copy without the source text and what it printed, for keeping long.
    virtual std::shared_ptr<const StepDetails> withoutTexts() const = 0;

    /// Its scalars and its defines, which make it an operation with controls.
    std::vector<Parameter> parameters;
    /// Theirs, as they were used.
    NamedNumbers values;
};

} // namespace umatscope
