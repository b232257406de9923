#include "gui/panels/MessagePanel.h"

#include "gui/support/Format.h"

namespace umatscope {

MessagePanel::MessagePanel(Workbench& workbench) : m_workbench(workbench) {
    const auto showFailure = [this](const Failure& failure) { showLasting(failure.message); };
    connect(&workbench, &Workbench::documentChanged, this, &MessagePanel::showDocument);
    connect(&workbench, &Workbench::outcomeChanged, this, &MessagePanel::showOutcome);
    connect(&workbench, &Workbench::openFailed, this, showFailure);
    connect(&workbench, &Workbench::noticed, this, &Banner::addNotice);
    connect(&workbench, &Workbench::refused, this, &MessagePanel::showLasting);
    connect(&workbench, &Workbench::recipeChanged, this, [this] { m_errorPasses = true; });
    connect(&workbench, &Workbench::confirmed, this, [this] { showError({}); });
    connect(&workbench, &Workbench::runFailed, this, [this](const Failure& failure) {
        showPassing(failure.message + (failure.details.buildLog.empty() ? "" : ". The Kernel tab lists the errors"));
    });
    connect(&workbench.engine(), &EngineWorker::workFailed, this, showFailure);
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
    for (const std::string& notice : m_workbench.document().decoded.notices)
        addNotice(qs(notice));
}

void MessagePanel::showOutcome() {
    if (m_errorPasses && !m_workbench.isStale())
        showError({});
    for (const std::string& notice : m_workbench.outcome().report.notices)
        addNotice(qs(notice));
}

} // namespace umatscope
