#include "gui/program/FrameChart.h"

#include "gui/look/Painting.h"

#include <QKeyEvent>
#include <QPainter>

namespace umatscope {

FrameChart::FrameChart(Inspection& inspection) : m_inspection(inspection) {
    setAccessibleName("Frames");
    setToolTip("Each bar is a frame's time on a logarithmic scale. An orange frame has compiled. Click a bar, or use "
               "the arrow keys.");
    setFocusPolicy(Qt::StrongFocus);
    setFixedHeight(46);
    for (const auto signal : {&Inspection::changed, &Inspection::selectionChanged})
        connect(&inspection, signal, this, qOverload<>(&QWidget::update));
}

std::size_t FrameChart::barCount() const {
    return std::min<std::size_t>(m_inspection.frames().all.size(), width() / 3);
}

PlotArea FrameChart::area() const {
    constexpr double widestBar = 14;
    const Frames& frames = m_inspection.frames();
    const double floorMs = std::max(1e-4, frames.medianMs() / 8);
    return {QRectF(0, 2, width(), height() - 8),
            {{0, std::max(width() / widestBar, static_cast<double>(barCount()))}},
            {{floorMs, std::max(frames.slowestMs(), 16 * floorMs)}, true}};
}

std::size_t FrameChart::firstFrameOf(std::size_t bar) const {
    return bar * m_inspection.frames().all.size() / barCount();
}

std::size_t FrameChart::slowestFrameOf(std::size_t bar) const {
    const std::span frames(m_inspection.frames().all);
    return std::ranges::max_element(frames.first(firstFrameOf(bar + 1)).subspan(firstFrameOf(bar)), {},
                                    &ProgramFrame::ms) -
           frames.begin();
}

void FrameChart::draw(PlotPainter& painter) const {
    const std::optional<std::size_t> selected = m_inspection.frame();
    for (std::size_t index = 0; index < barCount(); ++index) {
        const ProgramFrame& frame = m_inspection.frames().all[slowestFrameOf(index)];
        const auto place = static_cast<double>(index);
        const QRectF bar = painter.bar({place, place + 1}, frame.ms, colourOf(toneOf(frame.origin), palette()));
        if (selected >= firstFrameOf(index) && selected < firstFrameOf(index + 1))
            painter.fillRect(QRectF(bar.left() - 1, bar.bottom() + 2, bar.width() + 2, 4),
                             hasFocus() ? accentOf(palette()) : palette().windowText().color());
    }
}

void FrameChart::pick(double value) {
    if (const auto bar = static_cast<std::size_t>(value); bar < barCount())
        m_inspection.selectFrame(slowestFrameOf(bar));
}

bool FrameChart::step(int direction) {
    m_inspection.selectFrame(m_inspection.frame().value_or(0) + direction);
    return true;
}

} // namespace umatscope
