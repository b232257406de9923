#pragma once

#include "gui/core/history/History.h"

#include <QWidget>

namespace umatscope {

/// One bar a run, on a logarithmic time axis, coloured and lettered by where its program came from.
class HistoryChart : public QWidget {
    Q_OBJECT

public:
    /// A strip has no axis and no letters.
    enum class Form : bool { Strip, Full };

    HistoryChart(const History& history, Form form);

    /// The bars that fit, from left to right.
    History::Entries shown() const;
    QRectF slotOf(std::size_t index) const;

    void select(std::shared_ptr<const HistoryEntry> entry);

signals:
    void selected(const std::shared_ptr<const umatscope::HistoryEntry>& entry);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF plotArea() const;
    double slotWidth() const;
    void paintAxis(QPainter& painter) const;
    void paintBar(QPainter& painter, const HistoryEntry& entry, const QRectF& slot) const;

    const History& m_history;
    Form m_form;
    std::shared_ptr<const HistoryEntry> m_selected;
};

} // namespace umatscope
