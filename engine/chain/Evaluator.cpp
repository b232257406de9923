#include "engine/chain/Evaluator.h"

#include "engine/ocl/Status.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

std::pair<Shape, std::vector<const Operation*>> jobOf(const Request& request) {
    std::vector<const Operation*> operations;
    std::ranges::transform(request.chain.steps(), std::back_inserter(operations), &Step::operation);
    return {request.source.image.shape(), operations};
}

} // namespace

Needs Evaluator::needsOf(const Chain& chain, Shape shape, bool hasNoData) {
    if (hasNoData && chain.selector().operation->noData == NoDataRule::NotANumber)
        shape.depth = Depth::F32;
    return Needs::of(chain.steps(), shape);
}

Evaluation Evaluator::evaluate(const Request& request, Purpose purpose, const std::function<void(Evaluation&)>& then) {
    if (auto job = jobOf(request); purpose == Purpose::Chain && std::exchange(m_job, job) != job)
        m_devices.forgetPassedOver();
    std::string reopened;
    for (;;) {
        try {
            Evaluation evaluation = attempt(request, purpose);
            if (then)
                evaluation.extend([&] { then(evaluation); });
            if (!reopened.empty())
                evaluation.report().notices.push_back(reopened);
            return evaluation;
        } catch (const Error& error) {
            if (m_backend == nullptr || request.backend != nullptr || error.details().isOfUserCode)
                throw;
            m_sentAhead.clear();
            if (meansLostContext(error.details().status) && reopened.empty()) {
                reopened =
                    fmt::format("{} has been reopened after a failure ({}).", m_backend->info().name, error.what());
                m_devices.reopen(*m_backend);
            } else if (error.details().needsOtherDevice && request.device.empty()) {
                m_devices.passOver(*m_backend, error.what());
            } else if (error.details().needsOtherDevice) {
                throw Error(error.what() + std::string(". Choose another device or the host."), error.details());
            } else {
                throw;
            }
            m_backend = nullptr;
            m_run.reset();
        }
    }
}

Evaluation Evaluator::attempt(const Request& request, Purpose purpose) {
    if (request.source.stored().empty() && !request.source.resident)
        throw Error("there is no image to threshold");
    Report report{.shape = request.source.image.shape(), .focus = request.chain.focus()};
    const std::vector<Step> steps = request.chain.steps();
    const Stopwatch starting;
    Backend& backend =
        request.backend != nullptr
            ? *request.backend
            : m_devices.choose(request.device,
                               needsOf(request.chain, report.shape, static_cast<bool>(request.source.noData)),
                               report.notices);
    report.startingMs = starting.ms();
    report.device = backend.info();
    hold(backend, request);
    const HeldSource& held = m_run->held();
    if (!held.notice().empty())
        report.notices.push_back(held.notice());

    Recording recording(m_recorder, purpose);
    m_run->runUpTo(steps.size(), steps, request);
    report.trace = recording.finish();

    std::vector planes{held.plane()};
    std::vector<Operands> operands;
    for (const FrameRun::Output& output : m_run->outputs()) {
        operands.push_back(output.operands);
        report.steps.push_back(output.report);
        report.notices.insert(report.notices.end(), output.report.notices.begin(), output.report.notices.end());
        if (output.histogram)
            report.histogram = output.histogram;
        planes.push_back(output.plane);
    }
    if (request.source.noData)
        report.noDataPixels = request.source.noData.count;
    if (const auto& truth = request.reference.truth; truth && !truth->noDataMask.empty())
        report.notices.emplace_back("Where the truth is transparent or holds no data, pixels count on neither side.");
    report.selected = m_run->inputOf(report.selectorIndex(), request);
    report.launchSource =
        request.launchesAsOpenCv() ? LaunchSource::OpenCv : selectorValues(request.chain, report.selected).second;
    // A report can be kept for long, and a table is large.
    const std::shared_ptr<const Table> objects = std::exchange(report.steps.back().table, {});
    m_run->outputs().pop_back();
    report.counts = m_cache.counts(Purpose::Chain);
    if (purpose == Purpose::Chain)
        m_previous = report.steps;
    return {backend,
            m_devices.host(),
            m_recorder,
            std::move(report),
            {std::move(planes), held.original(), held.grey(), objects, std::move(operands)},
            request};
}

void Evaluator::withCallOf(const Request& request, const std::function<void(DeviceResources&, const StepCall&)>& use) {
    const std::vector<Step> steps = request.chain.steps();
    DeviceBackend& backend = m_devices.require(
        request.device, needsOf(request.chain, request.source.image.shape(), static_cast<bool>(request.source.noData)));
    hold(backend, request);
    const Recording recording(m_recorder, Purpose::Background);
    m_run->runUpTo(request.chain.focus(), steps, request);
    m_run->withNextCall(steps, request, [&](const StepCall& call) { use(backend.resources(), call); });
}

void Evaluator::hold(Backend& backend, const Request& request) {
    const Source& source = request.source;
    const bool isAlike = &backend == m_backend && m_run && m_run->held().shape() == source.image.shape();
    if (!std::exchange(m_uploadsAgain, false) && isAlike && m_run->held().source().isSame(source) &&
        m_run->held().source().original.isSame(source.original))
        return;
    m_backend = &backend;
    if (!isAlike) {
        m_run.reset();
        m_sentAhead.clear();
    }
    m_run = std::make_unique<FrameRun>(FrameRun::Context{backend, m_recorder, m_winners, m_budget, m_previous}, source,
                                       takeSentAhead(source), std::move(m_run));
    // Other chains may need the buffers and the helper.
    if (m_devices.tenancy() == Tenancy::Library)
        return;
    m_devices.forEachOpen([&](DeviceBackend& device) {
        if (!isAlike)
            device.release();
        device.keepHelperFor(&device == &backend ? request.chain.steps() : std::vector<Step>());
    });
}

/// It also forgets the sources that were expected before that one.
std::shared_ptr<Plane> Evaluator::takeSentAhead(const Source& source) {
    const auto sent =
        std::ranges::find_if(m_sentAhead, [&](const auto& each) { return each->onHost().isSame(source.stored()); });
    if (sent == m_sentAhead.end())
        return nullptr;
    std::shared_ptr<Plane> plane = *sent;
    m_sentAhead.erase(m_sentAhead.begin(), sent + 1);
    return plane;
}

void Evaluator::expect(const Source& source) {
    constexpr std::size_t mostAhead = 2;
    if (m_backend == nullptr || m_previous.empty() || source.stored().empty() ||
        (!m_sentAhead.empty() && m_sentAhead.back()->onHost().isSame(source.stored())))
        return;
    if (m_sentAhead.size() == mostAhead)
        m_sentAhead.pop_front();
    m_backend->sendAhead(m_previous.front().step, *m_sentAhead.emplace_back(std::make_shared<Plane>(source.stored())));
}

} // namespace umatscope
