#pragma once

#include "gui/cache/CacheComparison.h"
#include "gui/core/Workbench.h"

#include <QWidget>

namespace umatscope {

/// Measures what our cache adds to the driver's whenever it is opened, and draws the four levels side by side.
class ComparisonPanel : public QWidget {
    Q_OBJECT

public:
    explicit ComparisonPanel(Workbench& workbench);

    const CacheComparison& comparison() const { return m_comparison; }

protected:
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void display(const CacheComparison& comparison, const QString& message);

    Workbench& m_workbench;
    CacheComparison m_comparison;
    QString m_message;
    TaskThread m_thread;
};

} // namespace umatscope
