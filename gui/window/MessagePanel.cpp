#include "gui/window/MessagePanel.h"

#include "gui/core/Format.h"

namespace umatscope {

MessagePanel::MessagePanel(Workbench& workbench) : m_workbench(workbench) {
    const auto showFailure = [this](const Failure& failure) { showLasting(failure.message); };
    connect(&workbench, &Workbench::documentChanged, this, &MessagePanel::showDocument);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &MessagePanel::showOutcome);
    connect(&workbench, &Workbench::openFailed, this, showFailure);
    connect(&workbench.messages(), &Messages::noticed, this, &Banner::addNotice);
    connect(&workbench.messages(), &Messages::refused, this, &MessagePanel::showLasting);
    connect(&workbench.messages(), &Messages::lost, this,
            [this](const QString& message) { addKeptError(sentence(message)); });
    connect(&workbench, &Workbench::recipeChanged, this, [this] { m_errorPasses = true; });
    connect(&workbench.messages(), &Messages::confirmed, this, [this] { showError({}); });
    connect(&workbench.runs(), &Runs::failed, this, [this](const Failure& failure) {
        showPassing(failure.message +
                    (failure.details.buildLog.empty() ? "" : ". The Kernel workspace lists the errors"));
    });
    connect(&workbench.worker(), &EngineWorker::workFailed, this, showFailure);
}

void MessagePanel::showLasting(const QString& message) {
    showError(sentence(message));
    m_errorPasses = false;
}

void MessagePanel::showPassing(const QString& message) {
    showError(sentence(message));
    m_errorPasses = true;
}

void MessagePanel::showDocument() {
    // What was noticed at start-up outlasts the first image.
    if (std::exchange(m_hadDocument, true))
        forget();
    for (const std::string& notice : m_workbench.document().notices())
        addNotice(qs(notice));
}

void MessagePanel::showOutcome() {
    if (m_errorPasses && !m_workbench.runs().isStale())
        showError({});
    const QStringList before = std::exchange(m_stepNotices, {});

    for (const StepReport& step : m_workbench.report().steps) {
        for (const std::string& notice : step.notices) {
            if (!step.details)
                m_stepNotices << qs(notice);
        }
    }
    for (const QString& notice : before) {
        if (!m_stepNotices.contains(notice))
            withdrawNotice(notice);
    }
    std::vector<std::string> notices = m_workbench.report().notices;
    // The first frame differs nowhere from itself, and a method's notice on that would flash in every loop of a video.
    const Document& document = m_workbench.document();
    const bool isFirstOfMany = document.looksBack && !document.earlier && document.decoded.hasMorePages();
    for (const StepReport& step : m_workbench.report().steps) {
        if (isFirstOfMany && step.step.operation->stage == Stage::Choose)
            std::erase_if(notices,
                          [&](const std::string& notice) { return std::ranges::count(step.notices, notice) > 0; });
    }
    for (const std::string& notice : notices)
        addNotice(qs(notice));
}

} // namespace umatscope
