#pragma once

#include "gui/call/KernelSteps.h"
#include "gui/look/Label.h"
#include "gui/look/TimeBar.h"
#include "gui/program/Inspection.h"
#include "gui/program/calls/SourceExcerpt.h"

class QComboBox;
class QPushButton;

namespace umatscope {

/// The selected call of a watched program: the verdict, its source line, its time, and the three steps of its launch.
class CallPanel : public QWidget {
    Q_OBJECT

public:
    explicit CallPanel(Inspection& inspection);

signals:
    /// With the index of a launch.
    void captureWanted(std::size_t launch);

private:
    void refresh();
    void showVerdict(const Call& call, const Line& line, const Event& event);
    void showTimes(const Call& call, const Line& line);
    void showSteps(const Event& event);

    Inspection& m_inspection;
    Watch& m_watch;
    Label* m_verdict = new Label("Waiting");
    Label* m_total = Label::figures(Qt::AlignRight);
    Label* m_reason = Label::paragraph();
    QWidget* m_details = new QWidget;
    Label* m_place = Label::figures();
    SourceExcerpt* m_source = new SourceExcerpt;
    TimeBar* m_timeBar = new TimeBar("Time of the call");
    FactList* m_times = new FactList("Times");
    /// It lists these, which are the indices of the call's launches.
    QComboBox* m_kernel;
    std::vector<std::size_t> m_launches;
    KernelSteps* m_steps;
    QPushButton* m_capture;
};

} // namespace umatscope
