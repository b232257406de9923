#pragma once

#include "engine/chain/Race.h"
#include "gui/core/Workbench.h"
#include "gui/look/Label.h"

class QPushButton;

namespace umatscope {

class RaceChart;

/// The chain on every device and the host, side by side.
class RacePanel : public QWidget {
    Q_OBJECT

public:
    explicit RacePanel(Workbench& workbench);
    ~RacePanel() override { m_stop.request_stop(); }

    bool isRacing() const { return m_race != nullptr; }

private:
    void start();
    void markOutdated();
    void runNext();
    void end(const QString& summary);

    Workbench& m_workbench;
    /// Only the engine's thread touches it.
    std::shared_ptr<Race> m_race;
    std::stop_source m_stop;
    QString m_input;
    /// The one that the bars are for, while it and the image are still the current ones.
    std::optional<Chain> m_chain;
    QPushButton* m_start;
    Label* m_summary = Label::paragraph();
    RaceChart* m_chart;
};

} // namespace umatscope
