#pragma once

#include "gui/core/Workbench.h"
#include "gui/look/Banner.h"

namespace umatscope {

/// The banner, fed with the workbench's failures and notices.
class MessagePanel : public Banner {
    Q_OBJECT

public:
    explicit MessagePanel(Workbench& workbench);

private:
    void showLasting(const QString& message);
    void showPassing(const QString& message);
    void showDocument();
    void showOutcome();

    Workbench& m_workbench;
    /// The error is about a run, or the user has moved on since, so the next good run removes it.
    bool m_errorPasses = false;
    bool m_hadDocument = false;
    /// What our own steps said about the latest run. Every run says it anew while it holds.
    QStringList m_stepNotices;
};

} // namespace umatscope
