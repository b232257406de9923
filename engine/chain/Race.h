#pragma once

#include "engine/chain/Engine.h"

namespace umatscope {

/// One chain on one device, from the host's pixels to a result on the host, with its programs compiled already.
struct Lap {
    DeviceInfo device;
    /// Why the device could not run it. The rest is then empty.
    std::string failure;
    /// Of the run with the median time. Its comparison is with the first lap that had a result.
    Report report;

    double uploadMs() const;
    double downloadMs() const;
    /// All between the two, which is what a slider move costs once the image is on the device.
    double kernelsMs() const { return totalMs() - uploadMs() - downloadMs(); }
    double totalMs() const { return report.trace.ms; }
};

/// Runs a request on the host and then on every device, a lap at a time. It holds no OpenCL object.
class Race {
public:
    explicit Race(Request request) : m_request(std::move(request)) {}

    /// False once every lap has been run.
    bool runNext(Engine& engine);
    const std::vector<Lap>& laps() const { return m_laps; }
    /// What the laps are compared with. Empty if none had a result.
    const Image& result() const { return m_result; }

private:
    void measure(Engine& engine, Lap& lap);

    Request m_request;
    std::vector<Lap> m_laps;
    Image m_result;
};

} // namespace umatscope
