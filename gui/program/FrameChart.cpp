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

double FrameChart::barWidth() const {
    return std::min(14.0, width() / std::max(1.0, static_cast<double>(barCount())));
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

void FrameChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Frames& frames = m_inspection.frames();
    const double floorMs = std::max(1e-4, frames.medianMs() / 8);
    const double span = std::log(std::max(frames.slowestMs() / floorMs, 16.0));
    const std::optional<std::size_t> selected = m_inspection.frame();
    for (std::size_t bar = 0; bar < barCount(); ++bar) {
        const ProgramFrame& frame = frames.all[slowestFrameOf(bar)];
        const double bottom = height() - 6;
        const double length = std::max(2.0, (bottom - 2) * std::log(std::max(1.0, frame.ms / floorMs)) / span);
        const QRectF area(static_cast<double>(bar) * barWidth(), bottom - length, barWidth() - 1, length);
        const bool isSelected = selected >= firstFrameOf(bar) && selected < firstFrameOf(bar + 1);
        painter.fillRect(area, colourOf(toneOf(frame.origin), palette()));
        if (isSelected)
            painter.fillRect(QRectF(area.left() - 1, bottom + 2, area.width() + 2, 4),
                             hasFocus() ? accentOf(palette()) : palette().windowText().color());
    }
}

void FrameChart::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void FrameChart::mouseMoveEvent(QMouseEvent* event) {
    if (const double bar = event->position().x() / barWidth(); bar >= 0 && bar < static_cast<double>(barCount()))
        m_inspection.selectFrame(slowestFrameOf(static_cast<std::size_t>(bar)));
}

void FrameChart::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)
        m_inspection.selectFrame(m_inspection.frame().value_or(0) + (event->key() == Qt::Key_Left ? -1 : 1));
    else
        QWidget::keyPressEvent(event);
}

} // namespace umatscope
