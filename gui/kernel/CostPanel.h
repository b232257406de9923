#pragma once

#include "gui/kernel/Profiler.h"

#include <QScrollArea>

namespace umatscope {

/// Each pass's time against a copy, and the findings with their remedies.
class CostPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit CostPanel(const Profiler& profiler);

signals:
    void linePicked(int line);

private:
    void fill();
    /// For the findings of the same kind as that one.
    QWidget* makeCard(const CostFinding& first, const KernelCost& cost);

    const Profiler& m_profiler;
};

} // namespace umatscope
