#include "gui/model/TuningControl.h"

#include "engine/tuning/WinnerStore.h"
#include "gui/support/Format.h"

namespace umatscope {

TuningControl::TuningControl(Workbench& workbench) : m_workbench(workbench) {
    connect(&workbench, &Workbench::recipeChanged, this, &TuningControl::dropIfOutdated);
}

void TuningControl::start(Search search) {
    if (m_workbench.document().empty())
        return;
    if (m_workbench.recipe().isLocal) {
        emit m_workbench.refused("Local methods have no launch settings to tune. Choose another method first.");
        return;
    }
    m_request = m_workbench.request();
    m_request.launch = {};
    m_stop = {};
    m_request.stop = m_stop.get_token();
    m_request.params.thresh = m_workbench.shownThresh();
    m_tuner = std::make_shared<Tuner>(m_request, search);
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
    if (m_request.image.empty() ||
        (now.image.isSame(m_request.image) && now.device == m_request.device && now.kernel == m_request.kernel))
        return;
    m_request = {};
    m_report.reset();
    cancel();
}

void TuningControl::stepOn() {
    // Only the engine's thread touches the tuner. A step of one that has been cancelled does nothing.
    const std::weak_ptr<Tuner> weak = m_tuner;
    const auto isCurrent = [this, weak] { return m_tuner && weak.lock() == m_tuner; };
    m_workbench.engine().postStep(
        [this, weak, isCurrent](Pipeline& pipeline) -> TaskThread::Continuation {
            const std::shared_ptr<Tuner> tuner = weak.lock();
            if (!tuner)
                return nullptr;
            return [this, isCurrent, report = tuner->step(pipeline)] {
                if (isCurrent())
                    take(report);
            };
        },
        [this, isCurrent](const Failure& failure) {
            if (!isCurrent())
                return;
            cancel();
            emit m_workbench.refused(failure.message);
        });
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
            emit m_workbench.noticed(qs(notice));
    }
    emit changed();
}

void TuningControl::apply(const LaunchConfig& config) {
    m_workbench.edit([&](Recipe& recipe) { recipe.launch = {config.stride, config.vectorWidth, config.local}; });
}

void TuningControl::followStoredWinner() {
    if (m_workbench.recipe().launch == LaunchChoice{})
        m_workbench.rerun();
    else
        m_workbench.edit([](Recipe& recipe) { recipe.launch = {}; });
}

void TuningControl::forget() {
    const Report& last = m_workbench.outcome().report;
    m_workbench.engine().post([this, key = WinnerKey::of(last.device, last.shape)](Pipeline& pipeline) {
        return [this, existed = pipeline.winners().forget(key)] {
            emit m_workbench.confirmed(existed ? "The winner is forgotten"
                                               : "No winner is stored for this device and such an image");
            m_report.reset();
            cancel();
        };
    });
    followStoredWinner();
}

} // namespace umatscope
