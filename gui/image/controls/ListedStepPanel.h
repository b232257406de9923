#pragma once

#include "gui/core/Workbench.h"
#include "gui/look/controls/ParameterControl.h"

namespace umatscope {

class KeepPanel;

/// The controls of one step before or after the threshold.
class ListedStepPanel : public QWidget {
    Q_OBJECT

public:
    ListedStepPanel(Workbench& workbench, std::size_t entry);
    /// What is being typed is dropped, since another step may have this one's place.
    ~ListedStepPanel() override;

    /// Whether it was made for that entry of the chain as it is now.
    bool isFor(std::size_t entry) const;
    void refresh();

signals:
    void controlsChanged();

private:
    Workbench& m_workbench;
    std::size_t m_entry;
    const Operation* m_operation;
    std::size_t m_rowLength;
    KeepPanel* m_keep = nullptr;
    std::vector<std::pair<const Parameter*, ParameterControl*>> m_controls;
};

} // namespace umatscope
