#pragma once

#include "gui/model/Workbench.h"
#include "gui/widgets/Label.h"

namespace umatscope {

/// The latest run in figures that can be read across a room, for full screen.
class StagePanel : public QWidget {
    Q_OBJECT

public:
    explicit StagePanel(Workbench& workbench);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Figure {
        Label* value;
        Label* caption;
    };

    Figure addFigure(const QString& name, int stretch);
    void refresh();

    Workbench& m_workbench;
    Figure m_verdict{};
    Figure m_total{};
    Figure m_rate{};
    Figure m_counts{};
};

} // namespace umatscope
