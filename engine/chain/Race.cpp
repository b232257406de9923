#include "engine/chain/Race.h"

#include "engine/trace/Timings.h"

namespace umatscope {

double Lap::uploadMs() const {
    return Timings::byKind(report.trace).upload;
}

double Lap::downloadMs() const {
    return Timings::byKind(report.trace).download;
}

bool Race::runNext(Engine& engine) {
    const std::vector<DeviceInfo>& devices = engine.devices.list().devices;
    const std::size_t index = (m_laps.size() + devices.size() - 1) % devices.size();
    m_request.device = m_laps.empty() ? "host" : std::to_string(index);
    Lap& lap = m_laps.emplace_back(Lap{devices[index]});
    try {
        measure(engine, lap);
    } catch (const Error& error) {
        lap.failure = error.what();
    }
    return m_laps.size() < devices.size();
}

void Race::measure(Engine& engine, Lap& lap) {
    constexpr std::size_t mostRuns = 7;
    constexpr double enoughMs = 500;
    std::vector<Report> runs;
    Request request = m_request;
    const auto run = [&] {
        Image result;
        engine.evaluator.forgetSource();
        runs.push_back(
            engine.evaluator
                .evaluate(request, Purpose::Background, [&](Evaluation& made) { result = made.holdResult(); })
                .report());
        return result;
    };

    Comparison comparison;
    Image first = run();
    if (runs.back().device.kind != lap.device.kind)
        throw Error("it lacks the double precision that this chain needs");
    if (m_result.empty()) {
        m_result = Image(first.shape());
        copyPixels(first, m_result);
    }
    comparison.difference.pixels = countDifferences(std::exchange(first, {}), m_result);
    // A device's first run compiles, and its first two allocate the buffers that then take turns.
    if (lap.device.kind != DeviceKind::Host) {
        // A stream's frames lie in such memory. A larger image would take too much of it.
        if (constexpr std::size_t mostPinned = 256U << 20;
            lap.device.kind != DeviceKind::Cpu && request.source.image.shape().bytes() <= mostPinned) {
            request.source.image = request.source.original =
                engine.evaluator.blankForUpload(m_request.source.image.shape());
            copyPixels(m_request.source.image, request.source.image);
        }
        run();
        runs.clear();
        run();
    }
    for (const Stopwatch spent; runs.size() < mostRuns && spent.ms() + runs.back().trace.ms < enoughMs;)
        run();
    std::ranges::sort(runs, {}, [](const Report& report) { return report.trace.ms; });
    lap.report = runs[(runs.size() - 1) / 2];
    lap.report.comparison = comparison;
}

} // namespace umatscope
