#include "gui/image/view/ImageView.h"

#include "engine/base/Stopwatch.h"
#include "gui/image/view/Overlays.h"
#include "gui/look/FrameImage.h"
#include "gui/look/Theme.h"

#include <QSlider>
#include <QWheelEvent>

namespace umatscope {

ImageView::ImageView(Viewer& viewer) : m_viewer(viewer) {
    setAccessibleName("Image");
    setAccessibleDescription("The wheel zooms. Dragging and the arrow keys pan.");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setMinimumSize(200, 60);
    connect(&viewer, &Viewer::frameArrived, this, [this] {
        repaint();
        m_isPaintedEarly = true;
    });
    connect(&viewer, &Viewer::changed, this, [this] {
        if (!std::exchange(m_isPaintedEarly, false))
            update();
    });
    connect(&viewer, &Viewer::moved, this, &ImageView::hoverChanged);
}

void ImageView::setCaption(const QString& text) {
    if (std::exchange(m_caption, text) != text)
        update();
}

void ImageView::setHint(const QString& text) {
    if (std::exchange(m_hint, text) != text)
        update();
}

void ImageView::setRegion(const std::optional<Rect>& region) {
    if (std::exchange(m_region, region) != region)
        update();
}

void ImageView::setHighlight(const Rect& box, const QString& caption) {
    m_highlight = box;
    m_highlightCaption = caption;
    update();
}

void ImageView::setMarks(const std::vector<Rect>& marks) {
    if (std::exchange(m_marks, marks) != marks)
        update();
}

void ImageView::setRemark(const QString& text) {
    if (std::exchange(m_remark, text) != text)
        update();
}

void ImageView::startMarking() {
    m_marking = true;
    update();
}

void ImageView::fit() {
    m_viewer.move(&Viewport::fit);
}

void ImageView::zoomTo(double scale) {
    const QPointF anchor = m_mouse ? *m_mouse * devicePixelRatioF() : frameCentre();
    m_viewer.move([&](Viewport& viewport) { viewport.zoomTo(scale, anchor); });
}

void ImageView::zoomBy(double factor) {
    zoomTo(viewport().scale() * factor);
}

void ImageView::zoomToActualPixels() {
    zoomTo(1);
}

std::optional<QPoint> ImageView::hoveredPixel() const {
    if (!m_mouse || m_viewer.isEmpty())
        return std::nullopt;
    const QPointF point = viewport().toImage(*m_mouse * devicePixelRatioF() + QPointF(0.5, 0.5));
    const QSize size = viewport().imageSize();
    if (point.x() < 0 || point.y() < 0 || point.x() >= size.width() || point.y() >= size.height())
        return std::nullopt;
    return QPoint(static_cast<int>(point.x()), static_cast<int>(point.y()));
}

QPointF ImageView::positionOf(QPoint pixel) const {
    return viewport().toFrame(QPointF(pixel) + QPointF(0.5, 0.5)) / devicePixelRatioF();
}

QPoint ImageView::nearestPixel(QPointF position) const {
    const QPointF point = viewport().toImage(position * devicePixelRatioF() + QPointF(0.5, 0.5));
    const QSize size = viewport().imageSize();
    return {static_cast<int>(std::clamp(point.x(), 0.0, size.width() - 1.0)),
            static_cast<int>(std::clamp(point.y(), 0.0, size.height() - 1.0))};
}

QSize ImageView::frameSize() const {
    return {qCeil(width() * devicePixelRatioF()), qCeil(height() * devicePixelRatioF())};
}

QPointF ImageView::frameCentre() const {
    return QRectF({}, viewport().frameSize()).center();
}

QColor ImageView::backdrop() const {
    return colourOf(Surface::Canvas, palette());
}

void ImageView::paintEvent(QPaintEvent* /*event*/) {
    const Stopwatch stopwatch;
    // Moving to a screen of another density changes the frame without a resize event.
    if (frameSize() != viewport().frameSize())
        resizeEvent(nullptr);
    QPainter painter(this);
    if (m_viewer.isEmpty()) {
        painter.fillRect(rect(), backdrop());
        painter.setPen(quietText(palette()));
        painter.drawText(rect(), Qt::AlignCenter, m_caption);
        return;
    }
    const Frame& frame = m_viewer.frame();
    paintFrame(painter, frame);
    paintOverlays(painter, frame);
    if (std::exchange(m_paintedFrame, m_viewer.frameNumber()) != m_viewer.frameNumber())
        emit painted(stopwatch.ms());
}

/// A frame of an earlier view is stretched to where its part of the image lies now.
void ImageView::paintFrame(QPainter& painter, const Frame& frame) {
    const FrameGeometry& drawn = frame.view.geometry;
    const QRect covered(drawn.covered.x, drawn.covered.y, drawn.covered.width, drawn.covered.height);
    const QRect whole({}, frameSize());
    painter.save();
    painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
    if (drawn == viewport().geometry()) {
        for (const QRect& margin : QRegion(whole) - covered)
            painter.fillRect(margin, backdrop());
        // The edge of a black image would not show on the dark canvas.
        painter.setPen(QPen(ruleOf(palette()), 0));
        painter.drawRect(covered.adjusted(-1, -1, 0, 0));
    } else {
        painter.fillRect(whole, backdrop());
        painter.translate(viewport().toFrame({drawn.horizontal.origin, drawn.vertical.origin}));
        painter.scale(viewport().scale() / drawn.scale(), viewport().scale() / drawn.scale());
    }
    painter.drawImage(covered, asQImage(frame), covered);
    painter.restore();
}

void ImageView::paintOverlays(QPainter& painter, const Frame& frame) {
    if (m_showsValues && frame.view.geometry == viewport().geometry())
        drawPixelValues(painter, frame, viewport(), devicePixelRatioF());
    const QPointF corner = viewport().toFrame({}) / devicePixelRatioF();
    const double scale = viewport().scale() / devicePixelRatioF();
    drawOutlines(painter, m_outlines, {scale, 0, 0, scale, corner.x(), corner.y()}, 3);
    drawMarks(painter, m_marks, viewport(), devicePixelRatioF());
    if (isSideBySide())
        drawDivider(painter, m_viewer.view().divider * width(), rect());
    if (m_region)
        drawBox(painter, *m_region, QString("Region %1 × %2").arg(m_region->width).arg(m_region->height), viewport(),
                devicePixelRatioF());
    if (!m_highlightCaption.isEmpty())
        drawBox(painter, m_highlight, m_highlightCaption, viewport(), devicePixelRatioF());
    // The divider's own captions take the top line.
    if (const QString caption = m_marking            ? "Drag a rectangle on the image"
                                : m_remark.isEmpty() ? m_caption
                                                     : m_remark;
        !caption.isEmpty())
        drawCaption(painter, caption, {8, isSideBySide() ? 36.0 : 8.0});
    if (!m_hint.isEmpty())
        drawCaption(painter, m_hint, {width() / 2.0, height() - 10.0}, Qt::AlignHCenter | Qt::AlignBottom);
    // The ring covers pixels, so it shows only for someone who has come here with Tab.
    if (hasFocus() && m_wasTabbedTo) {
        painter.setPen(QPen(accentOf(palette()), 3));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(rect());
    }
}

void ImageView::resizeEvent(QResizeEvent* /*event*/) {
    m_viewer.move([this](Viewport& viewport) { viewport.setFrameSize(frameSize()); });
}

void ImageView::wheelEvent(QWheelEvent* event) {
    m_mouse = event->position();
    if (event->angleDelta().y() != 0)
        zoomBy(std::exp2(event->angleDelta().y() / 360.0));
}

ImageView::Drag ImageView::dragAt(const QMouseEvent& event) const {
    if (!m_viewer.isEmpty() && (m_marking || event.modifiers().testFlag(Qt::ShiftModifier)))
        return Drag::Region;
    const bool onDivider = isSideBySide() && std::abs(event.position().x() - m_viewer.view().divider * width()) <= 11;
    return onDivider ? Drag::Divider : Drag::Pan;
}

void ImageView::focusInEvent(QFocusEvent* event) {
    if (event->reason() != Qt::ActiveWindowFocusReason && event->reason() != Qt::PopupFocusReason)
        m_wasTabbedTo = event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
    update();
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    // A slider keeps its arrow keys, but a text field would swallow the view's shortcuts.
    if (const QWidget* focused = window()->focusWidget();
        focused == nullptr || !(focused->inherits("QSlider") || focused->inherits("umatscope::BoundsPlot")))
        setFocus();
    m_mouse = event->position();
    m_drag = event->button() == Qt::LeftButton ? dragAt(*event) : Drag::Pan;
    m_clickStart = event->button() == Qt::LeftButton && m_drag == Drag::Pan ? m_mouse : std::nullopt;
    if (m_drag == Drag::Pan)
        setCursor(Qt::ClosedHandCursor);
    if (m_drag == Drag::Region) {
        m_regionStart = nearestPixel(event->position());
        setRegion({});
    }
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF distance = event->position() - m_mouse.value_or(event->position());
    m_mouse = event->position();
    if (m_clickStart && (*m_mouse - *m_clickStart).manhattanLength() > 3)
        m_clickStart.reset();
    if (m_drag == Drag::Pan) {
        m_viewer.move([&](Viewport& viewport) { viewport.panBy(distance * devicePixelRatioF()); });
    } else if (m_drag == Drag::Region) {
        const QRect span = QRect::span(m_regionStart, nearestPixel(event->position()));
        setRegion(Rect{span.x(), span.y(), span.width(), span.height()});
    } else if (m_drag == Drag::Divider) {
        m_viewer.setDivider(std::clamp(event->position().x() / width(), 0.0, 1.0));
    } else {
        setCursor(dragAt(*event) == Drag::Divider ? Qt::SplitHCursor : Qt::CrossCursor);
        emit hoverChanged();
    }
}

void ImageView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    setCursor(Qt::CrossCursor);
    if (const std::optional<QPoint> pixel = hoveredPixel(); std::exchange(m_clickStart, {}) && pixel)
        emit clicked(*pixel);
    if (std::exchange(m_drag, Drag::None) != Drag::Region)
        return;
    m_marking = false;
    update();
    emit regionMarked(std::optional(m_region));
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    if (viewport().scale() == 1)
        fit();
    else
        zoomToActualPixels();
}

void ImageView::leaveEvent(QEvent* /*event*/) {
    m_mouse.reset();
    emit hoverChanged();
}

void ImageView::keyPressEvent(QKeyEvent* event) {
    const auto along = [key = event->key()](Qt::Key back, Qt::Key forth) {
        return key == back ? 1 : key == forth ? -1 : 0;
    };
    const QPointF direction(along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Up, Qt::Key_Down));
    if (direction.isNull()) {
        QWidget::keyPressEvent(event);
        return;
    }
    m_viewer.move([&](Viewport& viewport) { viewport.panBy(direction * 64 * devicePixelRatioF()); });
}

} // namespace umatscope
