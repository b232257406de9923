#pragma once

#include "gui/call/KernelSteps.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Workbench.h"
#include "gui/core/history/History.h"
#include "gui/look/Label.h"
#include "gui/look/TimeBar.h"

#include <QComboBox>

namespace umatscope {

/// The right side: the verdict on the latest run, the recent runs, the cache's counts, the call of the selected step
/// and the run's times. It fits a window of 720 pixels without scrolling.
class RunPanel : public QWidget {
    Q_OBJECT

public:
    RunPanel(Workbench& workbench, const History& history);

    void showPaintTime(double ms);

signals:
    /// `run` may be null.
    void historyWanted(const std::shared_ptr<const umatscope::HistoryEntry>& run);
    void cacheWanted();

private:
    void showOutcome();
    void showWaiting();
    void showVerdict();
    void showCall();

    Workbench& m_workbench;
    const History& m_history;
    Label* m_verdict = new Label("Waiting");
    Label* m_total = Label::figures(Qt::AlignRight);
    Label* m_reason = Label::paragraph();
    CountRow* m_counts = new CountRow;
    QComboBox* m_kernel = new QComboBox;
    KernelSteps* m_steps = new KernelSteps(m_kernel);
    TimeBar* m_timeBar = new TimeBar("Time bar", mostTimeParts);
    /// The names that `m_kernel` lists, and the one of them that the user has picked.
    QStringList m_kernelNames;
    QString m_pickedKernel;
};

} // namespace umatscope
