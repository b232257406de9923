#pragma once

#include "gui/core/worker/Runs.h"

#include <QPoint>

namespace umatscope {

/// The numbers that the status bar reads off the result: one pixel, and the selected share.
class Readouts : public QObject {
    Q_OBJECT

public:
    explicit Readouts(Runs& runs);

    void setSource(const Image& source) { m_source = source; }

    /// `pixelRead` follows now and after each run.
    void pointAt(std::optional<QPoint> pixel);

signals:
    /// With no pixel, `values` is empty. With no outcome, it has only the source's.
    void pixelRead(QPoint pixel, const umatscope::PixelValues& values);
    /// The last share is out of date, and the next is being counted.
    void counting();
    void counted(std::optional<double> share);

private:
    void readPixel();
    void followOutcome();
    void count();

    Runs& m_runs;
    Image m_source;
    std::optional<QPoint> m_pixel;
    QTimer m_countDelay;
};

} // namespace umatscope
