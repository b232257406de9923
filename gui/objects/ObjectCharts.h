#pragma once

#include "gui/core/view/ObjectList.h"

#include <QComboBox>

namespace umatscope {

/// One column of the objects as a histogram, and against a second as a scatter plot. Both show and set the pick.
class ObjectCharts : public QWidget {
    Q_OBJECT

public:
    ObjectCharts(ObjectList& objects, Runs& runs);

protected:
    void showEvent(QShowEvent* event) override;

private:
    class Chart;

    /// One column's values, in the order of the ids.
    struct Axis {
        std::vector<double> values;
        Histogram histogram;

        static Axis of(const Table& table, std::size_t column);
    };

    void offerColumns();
    void refill();

    ObjectList& m_objects;
    std::array<QComboBox*, 2> m_choices{new QComboBox, new QComboBox};
    /// The table that the axes are of.
    std::shared_ptr<const Table> m_table;
    std::shared_ptr<const std::array<Axis, 2>> m_axes = std::make_shared<std::array<Axis, 2>>();
    bool m_isFilling = false;
    bool m_isOutdated = false;
    TaskThread m_filler;
};

} // namespace umatscope
