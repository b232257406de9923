#include "engine/tuning/Tuner.h"

#include "engine/base/Error.h"
#include "engine/base/Stopwatch.h"
#include "engine/chain/Engine.h"
#include "engine/ocl/Kernel.h"
#include "engine/ocl/Status.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/tuning/OpenCvChoice.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

/// After this much work a quick search goes on to its finals.
constexpr double quickBudgetMs = 25'000;

/// The median of at least 3 calls, and of as many more as fit into a short while.
double medianOf(const std::function<double()>& timeOnce) {
    constexpr double enoughMs = 40;
    constexpr std::size_t enoughCalls = 101;
    std::vector<double> times;
    for (const Stopwatch spent; times.size() < 3 || (spent.ms() < enoughMs && times.size() < enoughCalls);)
        times.push_back(timeOnce());
    return median(times);
}

double timeCopy(const UMat& src, const UMat& dst) {
    cl::Event event;
    const Stopwatch stopwatch;
    check(
        src.device().queue().enqueueCopyBuffer(src.buffer(), dst.buffer(), 0, 0, src.shape().bytes(), nullptr, &event),
        "copy the image");
    check(event.wait(), "copy the image");
    return deviceMs(src.device().info(), event, stopwatch.ms());
}

} // namespace

const TuningReport& Tuner::step(Engine& engine) {
    const Stopwatch stopwatch;
    if (!m_report) {
        begin(engine);
        return *m_report;
    }
    Sweep& sweep = m_report->sweep;
    if (m_spentMs > quickBudgetMs)
        sweep.hurry();
    sweep.step([&](const LaunchConfig& config) { return measure(engine, config); });
    m_spentMs += stopwatch.ms();
    if (sweep.isDone())
        storeWinner(engine);
    return *m_report;
}

DeviceBackend& Tuner::backend(Engine& engine) const {
    return engine.devices.require(m_request.device, Needs::of(m_request.chain.steps(), m_request.source.image.shape()));
}

Evaluation Tuner::run(Engine& engine, const LaunchConfig& config) const {
    Request candidate = m_request;
    candidate.chain.selection.take(valuesOf(config));
    return engine.evaluator.evaluate(candidate, Purpose::Background);
}

void Tuner::begin(Engine& engine) {
    const Device& device = backend(engine).device();
    const Shape& shape = m_request.source.image.shape();
    const LaunchChoice pinned = launchChoiceOf(m_request.chain.selection);
    LaunchConfig standard = pinned.over(defaultLaunch(device.info(), shape.depth));
    if (m_request.chain.selector().inHelper != nullptr) {
        standard = m_usersLaunch.over(
            launchChoiceOf(engine.evaluator.selectorValues(m_request, device.info()).first).over({}));
        Evaluation reference = run(engine, standard);
        if (const std::string unwritten = reference.report().unwrittenText(); !unwritten.empty()) {
            throw Error(fmt::format("with stride {} and vector width {} the kernel leaves {}, so there is no result to "
                                    "check others against. "
                                    "Set a launch with which it is right",
                                    standard.stride, standard.vectorWidth, unwritten));
        }
        m_expected = reference.download();
    }

    UMat src(device);
    src.upload(m_request.source.image);
    const UMat dst(device, shape);
    m_report =
        TuningReport{device.info(), shape, medianOf([&] { return timeCopy(src, dst); }),
                     openCvChoice(device.info(), shape), Sweep(Grid::of(device.info(), pinned), standard, m_search)};
    if (device.info().traits.hasFalseClock)
        m_report->notices = device.info().remarks();
}

double Tuner::measure(Engine& engine, const LaunchConfig& config) {
    // The first run warms up, and leaves only the selector to run again.
    run(engine, config);
    backend(engine).spoilNextOutput();
    if (Evaluation checked = run(engine, config); m_expected.empty()) {
        if (const std::size_t wrong = checked.countWrong(checked.report().steps.size() - 1); wrong > 0)
            throw Error(fmt::format("{} pixels differ from the host version", wrong));
    } else if (const std::string unwritten = checked.report().unwrittenText(); !unwritten.empty()) {
        throw Error("it leaves " + unwritten);
    } else if (const std::size_t wrong = countDifferences(checked.download(), m_expected); wrong > 0) {
        throw Error(fmt::format("{} pixels differ from this kernel's result with your launch", wrong));
    }
    return medianOf([&] { return run(engine, config).report().kernel()->launch.kernelMs; });
}

void Tuner::storeWinner(Engine& engine) {
    m_expected = {};
    const std::optional<Candidate>& winner = m_report->sweep.winner();
    if (!winner || m_request.chain.selector().inHelper != nullptr ||
        launchChoiceOf(m_request.chain.selection) != LaunchChoice{})
        return;
    try {
        engine.winners.remember(WinnerKey::of(m_report->device, m_report->shape), winner->config);
        m_report->stored = true;
    } catch (const Error& error) {
        m_report->notices.push_back(fmt::format("The winner is not stored: {}.", error.what()));
    }
}

} // namespace umatscope
