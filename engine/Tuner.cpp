#include "engine/Tuner.h"

#include "engine/DevicePool.h"
#include "engine/Pipeline.h"
#include "engine/base/Error.h"
#include "engine/base/Stopwatch.h"
#include "engine/edited/EditedRunner.h"
#include "engine/ocl/Kernel.h"
#include "engine/ocl/Status.h"
#include "engine/ops/HostThreshold.h"
#include "engine/ops/Threshold.h"
#include "engine/tuning/OpenCvChoice.h"
#include "engine/tuning/WinnerStore.h"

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
    check(
        src.device().queue().enqueueCopyBuffer(src.buffer(), dst.buffer(), 0, 0, src.shape().bytes(), nullptr, &event),
        "copy the image");
    check(event.wait(), "copy the image");
    return deviceMs(event);
}

/// The last candidate's result must not pass for this one's.
void poison(const UMat& mat) {
    check(mat.device().queue().enqueueFillBuffer(mat.buffer(), cl_uint{0xa5a5a5a5}, 0, mat.step() * mat.shape().height),
          "fill the result");
}

EditedRunner::Result runEdited(Pipeline& pipeline, const DeviceInfo& device, const Request& request,
                               const LaunchConfig& config) {
    return pipeline.edited().run(device, {*request.kernel, request.image, request.params, config, request.stop});
}

} // namespace

const TuningReport& Tuner::step(Pipeline& pipeline) {
    const Stopwatch stopwatch;
    if (!m_report) {
        begin(pipeline);
        return *m_report;
    }
    Sweep& sweep = m_report->sweep;
    if (m_spentMs > quickBudgetMs)
        sweep.hurry();
    sweep.step([&](const LaunchConfig& config) {
        return m_request.kernel ? measureEdited(pipeline, config) : measure(pipeline, config);
    });
    pipeline.cache().storeCompiled();
    m_spentMs += stopwatch.ms();
    if (sweep.isDone())
        storeWinner(pipeline);
    return *m_report;
}

void Tuner::begin(Pipeline& pipeline) {
    Workspace& workspace = pipeline.pool().require(m_request.device, m_request.image.depth());
    workspace.hold(m_request.image);
    const DeviceInfo& device = workspace.device().info();
    const Shape& shape = m_request.image.shape();
    const UMat& dst = workspace.results().target(shape);
    const LaunchConfig standard = m_request.launch.over(defaultLaunch(device, shape.depth));
    m_expected = m_request.kernel ? runEdited(pipeline, device, m_request, standard).picture
                                  : hostThreshold(m_request.image, m_request.params);
    m_report = TuningReport{device, shape, medianOf([&] { return timeCopy(workspace.source(), dst); }),
                            openCvChoice(device, shape), Sweep(Grid::of(device, m_request.launch), standard, m_search)};
}

double Tuner::measure(Pipeline& pipeline, const LaunchConfig& config) {
    Workspace& workspace = pipeline.pool().require(m_request.device, m_request.image.depth());
    workspace.hold(m_request.image);
    UMat& dst = workspace.results().target(m_request.image.shape());
    const auto timeOnce = [&] {
        return threshold(pipeline.cache(), workspace.source(), dst, m_request.params, config, Purpose::Background)
            .launch.kernelMs;
    };
    poison(dst);
    timeOnce();
    const double ms = medianOf(timeOnce);
    if (const std::size_t wrong = countDifferences(workspace.results().download(), m_expected); wrong > 0)
        throw Error(fmt::format("{} pixels differ from the host version", wrong));
    return ms;
}

double Tuner::measureEdited(Pipeline& pipeline, const LaunchConfig& config) {
    const auto runOnce = [&] { return runEdited(pipeline, m_report->device, m_request, config); };
    if (const std::size_t wrong = countDifferences(runOnce().picture, m_expected); wrong > 0)
        throw Error(fmt::format("{} pixels differ from this kernel's result with the default launch", wrong));
    return medianOf([&] { return runOnce().reply.run.launch.kernelMs; });
}

void Tuner::storeWinner(Pipeline& pipeline) {
    m_expected = {};
    std::ranges::move(pipeline.cache().takeNotices(), std::back_inserter(m_report->notices));
    const std::optional<Candidate>& winner = m_report->sweep.winner();
    if (!winner || m_request.kernel || m_request.launch != LaunchChoice{})
        return;
    try {
        pipeline.winners().remember(WinnerKey::of(m_report->device, m_report->shape), winner->config);
        m_report->stored = true;
    } catch (const Error& error) {
        m_report->notices.push_back(fmt::format("The winner is not stored: {}.", error.what()));
    }
}

} // namespace umatscope
