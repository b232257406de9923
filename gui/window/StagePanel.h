#pragma once

#include "gui/call/CallFacts.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Workbench.h"
#include "gui/core/history/History.h"
#include "gui/look/Label.h"
#include "gui/look/TimeBar.h"

namespace umatscope {

/// The lesson in letters for the back of a room: the verdict, the recent runs, the three steps and where the time went.
class StagePanel : public QWidget {
public:
    StagePanel(Workbench& workbench, const History& history);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void scaleTo(int screenHeight);
    void refresh();

    Workbench& m_workbench;
    Label* m_verdict = new Label;
    Label* m_total = Label::figures(Qt::AlignRight);
    Label* m_reason = Label::paragraph();
    QWidget* m_bars;
    std::array<FactList*, 3> m_steps{new FactList("Large options"), new FactList("Large arguments"),
                                     new FactList("Large launch")};
    TimeBar* m_time = new TimeBar("Large time bar", mostTimeParts);
    FactList* m_counts = new CountRow("Large counts");
};

} // namespace umatscope
