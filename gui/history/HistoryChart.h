#pragma once

#include "gui/core/history/History.h"

#include "gui/look/plot/Plot.h"

namespace umatscope {

/// One bar a run, on a logarithmic time axis, coloured and lettered by where its program came from.
class HistoryChart : public Plot {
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
    PlotArea area() const override;
    void draw(PlotPainter& painter) const override;
    void pick(double value) override;
    bool step(int direction) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    double slotWidth() const;
    void drawLevels(PlotPainter& painter) const;
    void drawRun(PlotPainter& painter, const HistoryEntry& entry, std::size_t index) const;

    const History& m_history;
    Form m_form;
    std::shared_ptr<const HistoryEntry> m_selected;
};

} // namespace umatscope
