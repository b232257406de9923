#pragma once

#include "engine/tuning/CacheComparison.h"
#include "gui/core/Workbench.h"

#include "gui/look/plot/Plot.h"

namespace umatscope {

/// Measures what our cache adds to the driver's whenever it is opened, and draws the four levels side by side.
class ComparisonPanel : public Plot {
    Q_OBJECT

public:
    explicit ComparisonPanel(Workbench& workbench);

    const CacheComparison& comparison() const { return m_comparison; }

protected:
    void showEvent(QShowEvent* event) override;
    PlotArea area() const override;
    void draw(PlotPainter& painter) const override;

private:
    void display(const CacheComparison& comparison, const QString& message);

    Workbench& m_workbench;
    CacheComparison m_comparison;
    QString m_message;
    TaskThread m_thread;
};

} // namespace umatscope
