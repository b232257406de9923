#pragma once

#include "gui/core/Workbench.h"

#include <QWidget>

#include <array>

class QLineEdit;

namespace umatscope {

class BoundsPlot;

/// The control of a parameter that holds intervals: for each, two fields over a histogram with two handles.
class BoundsPanel : public QWidget {
    Q_OBJECT

public:
    BoundsPanel(Workbench& workbench, const Parameter& parameter);

private:
    struct Row {
        BoundsPlot* plot;
        std::array<QLineEdit*, 2> fields;
    };

    const std::vector<Interval>& intervals() const { return std::get<Intervals>(m_parameter.domain).all; }
    NumberList bounds() const { return std::get<NumberList>(m_workbench.shownValue(m_parameter)); }
    QLineEdit* makeField(std::size_t index, BoundsPlot* plot);
    void setBound(std::size_t index, double value);
    void refresh();

    Workbench& m_workbench;
    const Parameter& m_parameter;
    std::vector<Row> m_rows;
};

} // namespace umatscope
