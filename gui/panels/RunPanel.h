#pragma once

#include "gui/model/Workbench.h"
#include "gui/widgets/FactList.h"
#include "gui/widgets/Label.h"

namespace umatscope {

/// The latest run: where its program came from, its three steps, its times and the cache's counts.
class RunPanel : public QWidget {
    Q_OBJECT

public:
    explicit RunPanel(Workbench& workbench);

    void showPaintTime(double ms);

private:
    QWidget* makeSteps();
    void showOutcome();
    void showTimes();

    Workbench& m_workbench;
    Label* m_verdict = new Label("WAITING");
    Label* m_reason = Label::paragraph();
    FactList* m_edited = new FactList("Edited kernel");
    FactList* m_options = new FactList("Build options");
    FactList* m_key = new FactList("Program key");
    FactList* m_arguments = new FactList("Arguments", 2);
    FactList* m_launch = new FactList("Launch");
    FactList* m_times = new FactList("Times", 2);
    Label* m_hiddenCompile = Label::paragraph("* The driver compiled again inside this first launch.");
    FactList* m_counts = new FactList("Cache counts");
    FactList* m_helpers = new FactList("Helper kernels");
    QWidget* m_steps;
    std::optional<double> m_paintMs;
};

} // namespace umatscope
