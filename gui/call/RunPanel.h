#pragma once

#include "gui/call/KernelSteps.h"
#include "gui/core/History.h"
#include "gui/core/Workbench.h"
#include "gui/look/FactList.h"
#include "gui/look/Label.h"
#include "gui/look/PickList.h"
#include "gui/look/TimeBar.h"

namespace umatscope {

/// The latest run: where its program came from, its kernels, the three steps of one of them, its times and the cache's
/// counts.
class RunPanel : public QWidget {
    Q_OBJECT

public:
    RunPanel(Workbench& workbench, const History& history);

    void showPaintTime(double ms);

private:
    QWidget* makeSteps();
    void showOutcome();
    void showKernel();
    void showTimes();
    void showCache();

    Workbench& m_workbench;
    const History& m_history;
    Label* m_verdict = new Label("WAITING");
    Label* m_reason = Label::paragraph();
    FactList* m_edited = new FactList("Edited kernel");
    KernelSteps* m_threeSteps = new KernelSteps(2);
    TimeBar* m_timeBar = new TimeBar("Time bar");
    FactList* m_times = new FactList("Times");
    Label* m_hiddenCompile = Label::paragraph("* The driver compiled again inside this first launch.");
    FactList* m_counts = new FactList("Cache counts");
    PickList* m_kernelList = new PickList("Kernels");
    QWidget* m_steps;
    std::optional<double> m_paintMs;
    std::vector<ListedKernel> m_kernels;
    /// The job of the kernel that the user picked. Without one, the steps follow the verdict's kernel.
    std::string m_pickedJob;
    int m_pickedRow = 0;
    std::optional<std::size_t> m_openGroup;
};

} // namespace umatscope
