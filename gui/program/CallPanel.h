#pragma once

#include "gui/call/KernelSteps.h"
#include "gui/look/Label.h"
#include "gui/program/Watch.h"

class QPushButton;

namespace umatscope {

/// The picked call of a watched program, or else its latest launch: the verdict, the three steps and the times.
class CallPanel : public QWidget {
    Q_OBJECT
public:
    explicit CallPanel(Watch& watch);

signals:
    /// With the index of a launch.
    void captureWanted(std::size_t launch);

private:
    std::optional<std::size_t> shown() const { return m_watch.selected() ? m_watch.selected() : m_latestLaunch; }
    void refresh();
    void showSteps(const Event& event, const EventDetails& details);

    Watch& m_watch;
    std::optional<std::size_t> m_latestLaunch;
    std::size_t m_eventsSeen = 0;
    Label* m_verdict = new Label("Waiting");
    Label* m_reason = Label::paragraph();
    QPushButton* m_capture;
    FactList* m_caller = new FactList("Caller");
    KernelSteps* m_steps = new KernelSteps;
    FactList* m_times = new FactList("Times");
};

} // namespace umatscope
