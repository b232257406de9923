#pragma once

#include "engine/tuning/Tuner.h"
#include "gui/core/Workbench.h"

namespace umatscope {

/// Runs a Tuner between the window's requests. Another image, device or kernel cancels it.
class TuningControl : public QObject {
    Q_OBJECT

public:
    explicit TuningControl(Workbench& workbench);

    ~TuningControl() override { m_stop.request_stop(); }

    void start(Search search);
    void cancel();
    bool isRunning() const { return m_tuner != nullptr; }

    /// The running or the last sweep on this image and device.
    const std::optional<TuningReport>& report() const { return m_report; }

    void apply(const Values& config);

    /// Removes the stored winner for this device and such an image.
    void forget();

signals:
    void changed();

private:
    void stepOn();
    void take(const TuningReport& report);
    void dropIfOutdated();
    void followStoredWinner();

    Workbench& m_workbench;
    Request m_request;
    std::stop_source m_stop;
    std::shared_ptr<Tuner> m_tuner;
    std::optional<TuningReport> m_report;
};

} // namespace umatscope
