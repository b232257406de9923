#pragma once

#include "engine/chain/Evaluation.h"
#include "engine/chain/HeldSource.h"
#include "engine/chain/Request.h"
#include "engine/chain/WinnerStore.h"
#include "engine/devices/DevicePool.h"

namespace umatscope {

/// Runs chains. It keeps each step's output where it was made, for as long as nothing upstream of it changes and
/// the back end's budget allows, so that a change reruns only what follows it. The last step always runs.
class Evaluator {
public:
    Evaluator(DevicePool& devices, ProgramCache& cache, WinnerStore& winners, Recorder& recorder)
        : m_devices(devices), m_cache(cache), m_winners(winners), m_recorder(recorder) {}

    /// A run in the Background leaves the chain's counts and reasons alone. `then` takes what the caller needs of the
    /// result, as part of the run. If either fails because of the device, both are tried again: in a new context if
    /// the old one is lost, or on the next device if the request names none. The report says so.
    Evaluation evaluate(const Request& request, Purpose purpose = Purpose::Chain,
                        const std::function<void(Evaluation&)>& then = {});

    /// Runs the steps before the focused one, which must run apart, and hands `use` the call that it would get.
    void approach(Request request, const std::function<void(ApartRunner&, const ApartRunner::Call&)>& use);

    /// The selector's values for such an input: the user's, else the tuned ones, else the defaults.
    std::pair<Values, LaunchSource> selectorValues(const Chain& chain, const Subject& input) const;

    /// Starts to upload a source that follows the next request's, on the device of the latest run.
    void expect(const Source& source);
    /// Memory from which that device uploads fastest. It must go before this object does.
    Image blankForUpload(const Shape& shape) {
        return m_backend != nullptr ? m_backend->blankForUpload(shape) : Image(shape);
    }

    /// Makes the next run start from the host's pixels, as with a new image of the same shape.
    void forgetSource() { m_uploadsAgain = true; }
    /// In place of the back end's.
    void setBudget(std::uint64_t bytes) { m_budget = bytes; }

private:
    struct Output {
        StepReport report;
        /// Null once the budget has dropped it.
        std::shared_ptr<Plane> plane;
        Values chosen;
        std::shared_ptr<const CountedHistogram> histogram;
    };

    Evaluation attempt(const Request& request, Purpose purpose);
    void runUpTo(std::size_t end, const std::vector<Step>& steps, const Request& request);
    void hold(Backend& backend, const Request& request);
    Image earlierInput(const Step& step, Plane& input, const Request& request);
    Image runOnPageBefore(const Request& request);
    Subject inputOf(std::size_t step, const Request& request) const;
    Step completed(Step step, std::size_t index, const Request& request) const;
    std::size_t reusableOf(const std::vector<Step>& steps, const Request& request) const;
    /// Unless it `waits`, the step's launches may only be queued.
    Output run(const Step& step, const Request& request, bool waits);
    void resolveKind();
    void explain(std::size_t step, std::span<Event> events);
    void keepOnlyLatest(const Request& request);
    void keepWithinBudget(const Request& request);

    DevicePool& m_devices;
    ProgramCache& m_cache;
    WinnerStore& m_winners;
    Recorder& m_recorder;
    std::optional<std::uint64_t> m_budget;

    Backend* m_backend = nullptr;
    bool m_uploadsAgain = false;
    HeldSource m_held;
    /// The job for which devices are passed over: its shape, and its operations.
    std::pair<Shape, std::vector<const Operation*>> m_job;
    /// Of the first steps of the last chain.
    std::vector<Output> m_outputs;
    std::vector<StepReport> m_previous;
    /// It runs the steps before one that looks back, on the page before.
    std::unique_ptr<Evaluator> m_earlier;
};

} // namespace umatscope
