#include "gui/model/TuningControl.h"

#include "engine/chain/WinnerStore.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "gui/support/Format.h"

namespace umatscope {

namespace {

/// Of an edited kernel, its text and options.
std::pair<std::string, Value> kernelOf(const Chain& chain) {
    return {*chain.selection.find<SourceFile>("kernel").value_or(SourceFile{}).text, chain.selection["build-options"]};
}

} // namespace

TuningControl::TuningControl(Workbench& workbench) : m_workbench(workbench) {
    connect(&workbench, &Workbench::recipeChanged, this, &TuningControl::dropIfOutdated);
}

void TuningControl::start(Search search) {
    if (m_workbench.document().empty())
        return;
    if (std::ranges::none_of(m_workbench.chain().selector().parameters, &Parameter::isTunable)) {
        m_workbench.messages().refuse("This method has no launch settings to tune. Choose another one first.");
        return;
    }
    m_request = m_workbench.request();
    m_request.chain = m_request.chain.untuned();
    m_stop = {};
    m_request.stop = m_stop.get_token();
    m_tuner = std::make_shared<Tuner>(m_request, search, launchChoiceOf(m_workbench.chain().selection));
    m_report.reset();
    stepOn();
    emit changed();
}

void TuningControl::cancel() {
    m_stop.request_stop();
    m_tuner.reset();
    emit changed();
}

void TuningControl::dropIfOutdated() {
    const Request now = m_workbench.request();
    if (m_request.source.image.empty() ||
        (now.source.image.isSame(m_request.source.image) && now.device == m_request.device &&
         kernelOf(now.chain) == kernelOf(m_request.chain)))
        return;
    m_request = {};
    m_report.reset();
    cancel();
}

void TuningControl::stepOn() {
    // Only the engine's thread touches the tuner. A step of one that has been cancelled does nothing.
    const std::weak_ptr<Tuner> weak = m_tuner;
    const auto isCurrent = [this, weak] { return m_tuner && weak.lock() == m_tuner; };
    m_workbench.worker().postStep({[this, weak, isCurrent](Engine& engine) -> TaskThread::Continuation {
                                       const std::shared_ptr<Tuner> tuner = weak.lock();
                                       if (!tuner)
                                           return nullptr;
                                       return [this, isCurrent, report = tuner->step(engine)] {
                                           if (isCurrent())
                                               take(report);
                                       };
                                   },
                                   [this, isCurrent](const Failure& failure) {
                                       if (!isCurrent())
                                           return;
                                       cancel();
                                       m_workbench.messages().refuse(failure.message);
                                   }});
}

void TuningControl::take(const TuningReport& report) {
    m_report = report;
    if (!report.sweep.isDone()) {
        stepOn();
    } else {
        m_tuner.reset();
        if (report.stored)
            followStoredWinner();
        else if (report.sweep.winner())
            apply(report.sweep.winner()->config);
        for (const std::string& notice : report.notices)
            m_workbench.messages().notify(qs(notice));
    }
    emit changed();
}

void TuningControl::apply(const LaunchConfig& config) {
    m_workbench.edit([&](Recipe& recipe) { recipe.chain.selection.take(valuesOf(config)); });
}

void TuningControl::followStoredWinner() {
    if (m_workbench.chain() == m_workbench.chain().untuned())
        m_workbench.rerun();
    else
        m_workbench.edit([](Recipe& recipe) { recipe.chain = recipe.chain.untuned(); });
}

void TuningControl::forget() {
    const Report& last = m_workbench.report();
    m_workbench.worker().post({[this, key = WinnerKey::of(last.device, last.shape)](Engine& engine) {
        return [this, existed = engine.winners.forget(key)] {
            m_workbench.messages().confirm(existed ? "The winner is forgotten"
                                                   : "No winner is stored for this device and such an image");
            m_report.reset();
            cancel();
        };
    }});
    followStoredWinner();
}

} // namespace umatscope
