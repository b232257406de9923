#pragma once

#include "engine/base/Statistics.h"
#include "engine/chain/Request.h"
#include "engine/tuning/Sweep.h"

namespace umatscope {

class DeviceBackend;
struct Engine;
class Evaluation;

inline bool isOpenCvChoice(const Values& config) {
    return config.has("as-opencv");
}

/// A sweep as far as it has got, with what is needed to read it.
struct TuningReport {
    DeviceInfo device;
    Shape shape;
    /// The median time of a plain copy of the image on the device. A capture has none, and so no rates.
    double copyMs = 0;
    bool isThreshold = false;
    /// OpenCV's launch, for comparison. It cannot win, and is measured only if the built-in threshold has no fixed
    /// setting.
    std::optional<Candidate> openCv;
    /// The bytes that the kernel reads and writes, halved.
    std::size_t bytes = 0;
    Sweep sweep;
    bool stored = false;
    std::vector<std::string> notices;

    double rateOf(const Candidate& candidate) const { return gigabytesPerSecond(bytes, candidate.ms); }
    bool hasRates() const { return bytes > 0; }
    double copyShareOf(const Candidate& candidate) const {
        return copyMs > 0 ? rateOf(candidate) / gigabytesPerSecond(shape.bytes(), copyMs) : 0;
    }
    bool isWinner(const Candidate& candidate) const {
        return sweep.winner() && sweep.winner()->config == candidate.config;
    }
    /// The sweep's, and then OpenCV's.
    std::vector<Candidate> allCandidates() const;
};

/// Sweeps the kernel that a request's chain has its focus on, a step at a time so that other work fits in between.
/// Each candidate is warmed up, verified and then timed. It holds no OpenCL object.
class Tuner {
public:
    /// The settings that the request has stay fixed. The threshold's winner is stored only if it has none.
    /// A user's kernel is verified against the reference, or else against its own result at the start, and its winner
    /// is never stored. `start` has the user's values of that step, for the settings that the request leaves free.
    Tuner(Request request, Search search, Values start = {})
        : m_request(std::move(request)), m_search(search), m_start(std::move(start)) {}

    /// Throws if there is no OpenCL device to tune. A candidate that fails is no error.
    const TuningReport& step(Engine& engine);

private:
    void begin(Engine& engine);
    std::pair<Grid, Values> thresholdGrid(Engine& engine) const;
    std::pair<Grid, Values> userKernelGrid(Engine& engine) const;
    void keepExpected(Evaluation& first, std::vector<std::string>& notices);
    /// A capture is none, since a kernel that is being edited may differ from it.
    bool hasGivenReference() const {
        return m_request.reference && m_request.reference.from != Reference::From::Capture;
    }
    void verify(Evaluation& checked) const;
    double measure(Engine& engine, const Values& config) const;
    Evaluation run(Engine& engine, const Grid& grid, const Values& config) const;
    DeviceBackend& backend(Engine& engine) const;
    void measureOpenCv(Engine& engine);
    void storeWinner(Engine& engine);

    Request m_request;
    Search m_search;
    Values m_start;
    Image m_expected;
    std::uint64_t m_expectedHash = 0;
    std::optional<TuningReport> m_report;
    double m_spentMs = 0;
};

} // namespace umatscope
