#include "gui/core/worker/Runs.h"

#include "engine/ops/threshold/ThresholdOperation.h"

namespace umatscope {
namespace {

/// A result that cannot be scored is still a result.
void addScore(Evaluation& made) {
    try {
        made.report().score = made.score();
    } catch (const Error& error) {
        if (!error.details().status.empty())
            throw;
        made.report().steps.back().notices.push_back(std::string("There is no score, since ") + error.what() + '.');
        made.report().notices.push_back(made.report().steps.back().notices.back());
    }
}

Outcome runForWindow(Engine& engine, const Request& request, const View& view) {
    // The last result of other pixels will never be looked at again, and would take room beside the new ones.
    if (engine.shown && !engine.shown->request().source.isSame(request.source))
        engine.shown.reset();
    Drawing drawing;
    std::optional<double> share;
    Evaluation evaluation = engine.evaluator.evaluate(request, Purpose::Chain, [&](Evaluation& made) {
        made.countHistogram();
        drawing = Drawing::at(made, view);
        if (request.reference.truth)
            addScore(made);
        share = request.mayBeBlank ? made.selectedShare() : made.knownShare();
    });
    Outcome outcome{evaluation.report(),      evaluation.appearance(), std::move(drawing),
                    isComparable(evaluation), evaluation.objects(),    share};
    std::ranges::move(engine.takeNotices(), std::back_inserter(outcome.report.notices));

    const bool changesDevice = engine.shown && engine.shown->request().device != request.device;
    engine.shown = std::move(evaluation);
    if (changesDevice)
        engine.devices.forEachOpen(&DeviceBackend::releaseIdle);
    return outcome;
}

} // namespace

Drawing Drawing::at(Evaluation& evaluation, const View& view) {
    Drawing drawing;
    try {
        if (evaluation.isShownByDevice() && view.mode != ViewMode::Difference)
            return {evaluation.frame(view)};
    } catch (const Error& error) {
        drawing.notice = std::string("The host draws the picture, since the device cannot: ") + error.what() + '.';
    }
    drawing.pictures = evaluation.picturesOnHost(view.mode);
    return drawing;
}

void Runs::startOver(const Source& source) {
    m_source = source;
    m_latest = {};
    m_answered = {};
    m_outcome = {};
    m_stale = false;
    m_comparing = false;
    emit outcomeChanged();
}

void Runs::start(Request request, const View& view) {
    const bool isCostly = std::ranges::any_of(request.chain.steps(), &Operation::isCostlyToStop, &Step::operation);
    if (!std::exchange(m_lastWasCostly, isCostly) || !isCostly)
        stopRun();
    request.stop = m_runStop.get_token();
    m_latest = request;
    m_worker.submit(
        EngineWorker::Slot::Run,
        {[this, request, view](Engine& engine) {
             return [this, request, outcome = runForWindow(engine, request, view)] { accept(request, outcome); };
         },
         [this, request](const Failure& failure) { reject(request, failure); },
         request.chain.takesSource() ? "Running the edited kernel. Ctrl+. stops it" : "Running. Ctrl+. stops it"});
}

void Runs::stop() {
    emit stopped();
    stopRun();
    std::exchange(m_fetchStop, {}).request_stop();
    for (std::stop_source& awaited : std::exchange(m_awaitedStops, {}))
        awaited.request_stop();
}

void Runs::ask(EngineWorker::Slot slot, const Question& question) {
    m_worker.submit(slot, {[this, question, source = m_source](Engine& engine) -> TaskThread::Continuation {
                        if (!engine.shown || !engine.shown->request().source.isSame(source))
                            return nullptr;
                        return [this, source, answer = question(*engine.shown)] {
                            if (source.isSame(m_source))
                                answer();
                        };
                    }});
}

void Runs::fetch(Request request, const QString& activity, const std::function<void(const Image&)>& onResult,
                 const EngineWorker::FailureHandler& onFailure, Product product) {
    using enum EngineWorker::Slot;
    if (m_worker.has(Run) && !m_worker.isWaiting(Run) && m_latest.asksTheSame(request))
        m_awaitedStops.push_back(std::exchange(m_runStop, {}));
    request.stop = m_fetchStop.get_token();
    m_worker.post({[request, onResult, product](Engine& engine) {
                       std::optional<Evaluation> anew;
                       if (!engine.shown || !engine.shown->request().asksTheSame(request))
                           anew = engine.evaluator.evaluate(request, Purpose::Background);
                       Evaluation& made = anew ? *anew : *engine.shown;
                       const Image result = product == Product::Result   ? made.download()
                                            : product == Product::Labels ? made.labels()
                                                                         : made.overlay();
                       return [result, onResult] { onResult(result); };
                   },
                   onFailure, activity});
}

void Runs::releaseFetched() {
    m_worker.postStep({[](Engine& engine) {
        engine.devices.forEachOpen(&DeviceBackend::releaseIdle);
        return nullptr;
    }});
}

void Runs::accept(const Request& request, const Outcome& outcome) {
    if (outcome.drawing.frame && !m_stale && !m_outcome.empty() && request.source.isSame(m_source) && isAnswered())
        emit drawn(*outcome.drawing.frame);
    emit finished(outcome.report);
    if (!request.source.isSame(m_source))
        return;
    m_answered = m_source;
    // The colours of Diff keep their scale until the new one is known.
    m_outcome.appearance.differences.highest = std::exchange(m_outcome, outcome).appearance.differences.highest;
    m_stale = false;
    m_comparing = outcome.isComparable;
    if (m_comparing)
        compare();
    emit outcomeChanged();
}

/// Compares while the frame is painted. Posted work goes before the next request, so the outcome is still this one.
void Runs::compare() {
    m_worker.post({[this](Engine& engine) {
                       return [this, comparison = umatscope::compare(engine.shown.value())] {
                           if (!std::exchange(m_comparing, false))
                               return;
                           m_outcome.report.comparison = comparison;
                           m_outcome.appearance.differences.highest = comparison.difference.largest;
                           emit compared(comparison);
                           if (m_outcome.report.userKernel() != nullptr && !m_isContestDue)
                               holdContest();
                       };
                   },
                   [this](const Failure& failure) {
                       m_comparing = false;
                       emit incomparable("Nothing is compared: " + failure.message + '.');
                   }});
}

/// Timing takes many launches, so it waits until the sliders rest, and is then about whichever result shows.
void Runs::holdContest() {
    m_isContestDue = true;
    const auto announce = [this](const std::optional<Contest>& contest) {
        m_isContestDue = false;
        if (!contest || !m_outcome.report.comparison)
            return;
        m_outcome.report.comparison->contest = contest;
        emit compared(*m_outcome.report.comparison);
    };
    m_worker.postStep({[announce](Engine& engine) {
                           const std::optional<Evaluation>& shown = engine.shown;
                           const bool isDue = shown && isComparable(*shown) && !shown->request().stop.stop_requested();
                           return [announce, contest = isDue ? contestOf(engine, shown->request(), shown->report())
                                                             : std::nullopt] { announce(contest); };
                       },
                       [announce](const Failure&) { announce({}); }, "Timing both kernels in turns"});
}

void Runs::reject(const Request& request, const Failure& failure) {
    const bool isSuperseded = request.stop.stop_requested() && m_worker.isWaiting(EngineWorker::Slot::Run);
    if (isSuperseded || !request.source.isSame(m_source))
        return;
    if (!request.stop.stop_requested() && request.asksTheSame(m_latest) && m_rescue(failure))
        return;
    m_stale = true;
    m_answered = m_source;
    emit outcomeChanged();
    emit failed(failure);
}

} // namespace umatscope
