#pragma once

#include "engine/base/Statistics.h"
#include "engine/chain/Request.h"
#include "engine/tuning/Sweep.h"

namespace umatscope {

class DeviceBackend;
struct Engine;
class Evaluation;

/// A sweep as far as it has got, with what is needed to read it.
struct TuningReport {
    DeviceInfo device;
    Shape shape;
    /// The median time of a plain copy of the image on the device.
    double copyMs = 0;
    LaunchChoice openCv;
    Sweep sweep;
    bool stored = false;
    std::vector<std::string> notices;

    double rateOf(const Candidate& candidate) const { return gigabytesPerSecond(shape.bytes(), candidate.ms); }
    double copyShareOf(const Candidate& candidate) const { return candidate.ms > 0 ? copyMs / candidate.ms : 0; }
    bool isWinner(const Candidate& candidate) const {
        return sweep.winner() && sweep.winner()->config == candidate.config;
    }
    bool isOpenCvChoice(const LaunchConfig& config) const { return openCv.over(config) == config; }
};

/// Sweeps the threshold kernel over a request's image, a step at a time so that other work fits in between.
/// Each candidate is warmed up, verified against the host version and then timed. It holds no OpenCL object.
class Tuner {
public:
    /// The parts of the launch that the request sets stay fixed. The winner is stored only if it sets none.
    /// An edited kernel is verified against its own result with the user's launch, and its winner is never stored.
    /// `usersLaunch` gives that launch where the request leaves it free.
    Tuner(Request request, Search search, const LaunchChoice& usersLaunch = {})
        : m_request(std::move(request)), m_search(search), m_usersLaunch(usersLaunch) {}

    /// Throws if there is no OpenCL device to tune. A candidate that fails is no error.
    const TuningReport& step(Engine& engine);

private:
    void begin(Engine& engine);
    double measure(Engine& engine, const LaunchConfig& config);

    Evaluation run(Engine& engine, const LaunchConfig& config) const;
    DeviceBackend& backend(Engine& engine) const;
    void storeWinner(Engine& engine);

    Request m_request;
    Search m_search;
    LaunchChoice m_usersLaunch;
    Image m_expected;
    std::optional<TuningReport> m_report;
    double m_spentMs = 0;
};

} // namespace umatscope
