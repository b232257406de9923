#pragma once

#include "engine/chain/HeldSource.h"
#include "engine/chain/Report.h"
#include "engine/chain/ValidPixels.h"
#include "engine/chain/WinnerStore.h"

#include <set>

namespace umatscope {

/// The selector's values for such an input: the user's, else the tuned ones, else the defaults.
std::pair<Values, LaunchSource> tunedValues(const Chain& chain, const StepInput& input, const WinnerStore& winners);

/// The way of one image, page or frame through a chain. It keeps each step's output where it was made, for as long as
/// nothing upstream of it changes and the budget allows, so that a change reruns only what follows it. The last step
/// always runs. A step that looks back takes its input from the FrameRun of the frame before.
class FrameRun {
public:
    /// All of it must outlive the run.
    struct Context {
        Backend& backend;
        Recorder& recorder;
        const WinnerStore& winners;
        /// The bytes that outputs may keep, in place of the back end's budget.
        const std::optional<std::uint64_t>& budget;
        /// See reuseReason.
        const std::vector<StepReport>& previous;
    };

    struct Output {
        StepReport report;
        /// Null once the budget has dropped it.
        std::shared_ptr<Plane> plane;
        /// Only for a request that keeps all.
        Operands operands;
        Values chosen;
        std::shared_ptr<const CountedHistogram> histogram;
        /// What the step has left to the device's queue.
        StepResult queued;
        /// The places of its first event and of the one after its last, while the Recording that made it lasts.
        std::pair<std::size_t, std::size_t> marks;
        /// When the host began and ended its own part of the step.
        double startMs = 0;
        double endMs = 0;
    };

    /// See HeldSource for `sent`. It takes over what `latest` has made, if that is the run of the frame before.
    FrameRun(const Context& context, const Source& source, std::shared_ptr<Plane> sent = {},
             std::unique_ptr<FrameRun> latest = {});

    const HeldSource& held() const { return m_held; }
    std::vector<Output>& outputs() { return m_outputs; }
    /// The steps before it must have their outputs.
    StepInput inputOf(std::size_t step, const Request& request) const;

    /// Gives the first `end` of the request's `steps` their outputs, with one wait where they allow that.
    void runUpTo(std::size_t end, const std::vector<Step>& steps, const Request& request);
    /// Hands `use` the call that the step after those would get.
    void withNextCall(const std::vector<Step>& steps, const Request& request,
                      const std::function<void(const StepCall&)>& use);

private:
    bool isRunOf(const Source& source) const;
    void forgetFramesBefore(const Source& source);
    std::shared_ptr<Plane> inputOf(std::size_t step) const {
        return step == 0 ? m_held.plane() : m_outputs[step - 1].plane;
    }
    std::shared_ptr<Plane> inputOnFrameBefore(const std::vector<Step>& steps, const Request& request);
    Operands operandsOf(const Step& step, const std::vector<Step>& steps, const Request& request);
    Step completed(Step step, std::size_t index, const Request& request) const;
    std::size_t reusableOf(std::size_t end, const std::vector<Step>& steps, const Request& request) const;
    Output runNext(std::size_t end, const std::vector<Step>& steps, const Request& request);
    void choose(Output& output, StepCall call, bool mayQueue, const Request& request);
    bool hasQueued() const;
    bool completeQueued();
    void completeChoice(std::size_t step);
    void resolveKind();
    std::span<Event> eventsOf(const Output& output) const;
    void explain(std::size_t step);
    void timeFrom(std::size_t first);
    std::set<const Plane*> neededPlanes(const std::vector<Step>& steps, const Request& request) const;
    void dropOutputs(const std::vector<Step>& steps, const Request& request);

    Context m_context;
    HeldSource m_held;
    /// Of the first steps of the latest chain.
    std::vector<Output> m_outputs;

    std::unique_ptr<FrameRun> m_before;
};

} // namespace umatscope
