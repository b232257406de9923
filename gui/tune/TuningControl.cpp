#include "gui/tune/TuningControl.h"

#include "engine/chain/WinnerStore.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "gui/core/Format.h"

namespace umatscope {

namespace {

/// Of a user's kernel, its text, options, entry and place.
std::tuple<std::string, Value, Value, const Operation*> kernelOf(const Chain& chain) {
    const auto [operation, values, isOn, isOpen] = chain.focused();
    return {*values.find(key::kernel).value_or(SourceFile{}).text, values[key::buildOptions], values[key::entry],
            operation->takesSource() ? operation : nullptr};
}

/// Without the settings that a sweep chooses. Throws for a kernel whose directives are wrong.
Chain freed(Chain chain) {
    if (chain.focused().operation->takesWinner)
        return chain.untuned();
    Values& values = chain.focused().values;
    Grid::ofDefines(values).clear(values);
    values.unset(key::localSize);
    return chain;
}

} // namespace

TuningControl::TuningControl(Workbench& workbench) : m_workbench(workbench) {
    connect(&workbench, &Workbench::recipeChanged, this, &TuningControl::dropIfOutdated);
}

void TuningControl::start(Search search) {
    if (m_workbench.document().empty())
        return;
    m_request = m_workbench.request();
    const Step tuned = m_request.chain.focused();
    try {
        if (std::ranges::none_of(tuned.operation->parameters, &Parameter::isTunable))
            throw Error("This method has no launch settings to tune. Choose another method first.");
        m_request.chain = freed(m_request.chain);
    } catch (const Error& error) {
        m_workbench.messages().refuse(error.what());
        return;
    }
    m_stop = {};
    m_request.stop = m_stop.get_token();
    m_tuner = std::make_shared<Tuner>(m_request, search, tuned.values);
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

void TuningControl::apply(const Values& config) {
    m_workbench.edit([&](Recipe& recipe) {
        recipe.asOpenCv = isOpenCvChoice(config);
        if (!recipe.asOpenCv)
            m_report->sweep.grid().apply(config, recipe.chain.focused().values);
    });
}

void TuningControl::followStoredWinner() {
    if (m_workbench.chain() == m_workbench.chain().untuned())
        m_workbench.rerun();
    else
        m_workbench.edit([](Recipe& recipe) { recipe.chain = recipe.chain.untuned(); });
}

void TuningControl::forget() {
    const Report& last = m_workbench.report();
    m_workbench.worker().post({[this, key = WinnerKey::of(last.device, last.selected.shape)](Engine& engine) {
        return [this, existed = engine.winners.forget(key)] {
            m_workbench.messages().confirm(
                existed ? "The winner is forgotten"
                        : "No winner is stored for this device and images of this depth and size");
            m_report.reset();
            cancel();
        };
    }});
    followStoredWinner();
}

} // namespace umatscope
