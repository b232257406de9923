#pragma once

#include "engine/userkernel/profiling/KernelCost.h"
#include "gui/kernel/document/KernelDocument.h"

namespace umatscope {

/// What the lines of the edited kernel cost. While it is on, it measures anew after each run, once the sliders rest.
class Profiler : public QObject {
    Q_OBJECT

public:
    Profiler(Workbench& workbench, KernelDocument& document, QObject* parent);
    ~Profiler() override { m_stop.request_stop(); }

    void setOn(bool isOn);

    /// One for each pass. Empty until there is an answer for the editor's text.
    const std::vector<KernelCost>& costs() const { return m_costs; }
    /// Why there are none, or empty.
    const QString& failure() const { return m_failure; }

signals:
    void changed();

private:
    void measureSoon();
    void show(std::vector<KernelCost> costs, const QString& failure);

    Workbench& m_workbench;
    KernelDocument& m_document;
    std::stop_source m_stop;
    std::vector<KernelCost> m_costs;
    QString m_failure;
    bool m_isOn = false;
    bool m_isMeasuring = false;
    /// A run has ended since the measuring began.
    bool m_isDue = false;
};

} // namespace umatscope
