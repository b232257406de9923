#pragma once

#include "gui/look/FactList.h"

namespace umatscope {

enum class TimeKind : std::uint8_t { Build, LookUp, Upload, Kernels, Download, Helpers, Other };

struct TimePart {
    TimeKind kind;
    QString name;
    double ms = 0;
};

QColor colourOf(TimeKind kind, const QPalette& palette);
/// The parts side by side, where the whole of `area` would be `wholeMs`.
void paintParts(QPainter& painter, const QRectF& area, const QList<TimePart>& parts, double wholeMs,
                const QPalette& palette);

/// Where a run's time went: one stacked bar, over a row for each part.
class TimeBar : public QWidget {
    Q_OBJECT

public:
    /// It keeps room for `rows` parts, so that nothing jumps when their number changes.
    explicit TimeBar(const QString& name, int rows = 4);

    void setParts(const QList<TimePart>& parts);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int m_rows;
    QList<TimePart> m_parts;
    double m_totalMs = 0;
};

} // namespace umatscope
