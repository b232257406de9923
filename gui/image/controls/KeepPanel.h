#pragma once

#include "engine/ops/sieve/Keep.h"
#include "gui/core/Workbench.h"
#include "gui/image/controls/BoundsPlot.h"

#include <QComboBox>
#include <QLineEdit>

namespace umatscope {

/// The controls of a step that keeps objects by a measure: its column, and two handles on that column's histogram.
class KeepPanel : public QWidget {
    Q_OBJECT

public:
    KeepPanel(Workbench& workbench, std::size_t entry);
    /// What is being typed is dropped, since another step may have this one's place.
    ~KeepPanel() override;

    void refresh();

private:
    KeepRule rule() const { return KeepRule::of(m_workbench.chain().row.at(m_entry)).value(); }
    void setRule(const KeepRule& wanted);
    void setBound(int side, double value);
    void takeTyped(int side);
    QStringList offeredColumns() const;

    Workbench& m_workbench;
    std::size_t m_entry;
    QComboBox* m_column = new QComboBox;
    std::array<QLineEdit*, 2> m_fields{new QLineEdit, new QLineEdit};
    BoundsPlot* m_plot = new BoundsPlot(false);
    Range m_span;
};

} // namespace umatscope
