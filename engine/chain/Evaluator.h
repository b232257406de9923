#pragma once

#include "engine/chain/Evaluation.h"
#include "engine/chain/FrameRun.h"
#include "engine/chain/Request.h"
#include "engine/chain/WinnerStore.h"
#include "engine/devices/DevicePool.h"
#include <deque>

namespace umatscope {

/// Runs requests. It chooses the device, keeps the FrameRun of the latest source, and makes the report.
class Evaluator {
public:
    Evaluator(DevicePool& devices, ProgramCache& cache, WinnerStore& winners, Recorder& recorder)
        : m_devices(devices), m_cache(cache), m_winners(winners), m_recorder(recorder) {}

    /// A run in the Background leaves the chain's counts and reasons alone. `then` takes what the caller needs of the
    /// result, as part of the run. If either fails because of the device, both are tried again: in a new context if
    /// the old one is lost, or on the next device if the request names none. The report says so.
    Evaluation evaluate(const Request& request, Purpose purpose = Purpose::Chain,
                        const std::function<void(Evaluation&)>& then = {});

    /// What such a request asks of a device.
    static Needs needsOf(const Chain& chain, Shape shape, bool hasNoData);
    /// Runs the steps before the focused one on a device, and hands `use` the call that this one would get.
    void withCallOf(const Request& request, const std::function<void(DeviceResources&, const StepCall&)>& use);

    /// The selector's values for such an input: the user's, else the tuned ones, else the defaults.
    std::pair<Values, LaunchSource> selectorValues(const Chain& chain, const StepInput& input) const {
        return tunedValues(chain, input, m_winners);
    }

    /// Starts to upload a source that follows the next request's, on the device of the latest run.
    void expect(const Source& source);
    /// Memory from which that device uploads fastest. It must go before this object does.
    Image blankForUpload(const Shape& shape) {
        return m_backend != nullptr ? m_backend->blankForUpload(shape) : Image(shape);
    }

    /// Whether such memory is worth a copy.
    bool pinsMemory() const { return m_backend != nullptr && m_backend->pinsMemory(); }

    /// Makes the next run start from the host's pixels, as with a new image of the same shape.
    void forgetSource() { m_uploadsAgain = true; }
    /// In place of the back end's.
    void setBudget(std::uint64_t bytes) { m_budget = bytes; }

private:
    Evaluation attempt(const Request& request, Purpose purpose);
    void hold(Backend& backend, const Request& request);
    std::shared_ptr<Plane> takeSentAhead(const Source& source);

    DevicePool& m_devices;
    ProgramCache& m_cache;
    WinnerStore& m_winners;
    Recorder& m_recorder;
    std::optional<std::uint64_t> m_budget;

    Backend* m_backend = nullptr;
    bool m_uploadsAgain = false;
    std::unique_ptr<FrameRun> m_run;
    /// The stored pixels of the sources that are expected, in the order of their runs.
    std::deque<std::shared_ptr<Plane>> m_sentAhead;
    /// The job for which devices are passed over: its shape, and its operations.
    std::pair<Shape, std::vector<const Operation*>> m_job;
    /// The steps of the chain's latest run, against which the next one's look-ups are explained.
    std::vector<StepReport> m_previous;
};

} // namespace umatscope
