#include "gui/view/ImageView.h"

#include "engine/base/Stopwatch.h"
#include "gui/view/FrameRenderer.h"
#include "gui/view/Overlays.h"
#include "gui/view/Theme.h"

#include <QSlider>
#include <QWheelEvent>

namespace umatscope {

ImageView::ImageView(QWidget* parent) : QWidget(parent) {
    setAccessibleName("Image");
    setAccessibleDescription("The wheel zooms. Dragging and the arrow keys pan.");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setMinimumSize(200, 150);
    m_stillTimer.setSingleShot(true);
    m_stillTimer.setInterval(120);
    connect(&m_stillTimer, &QTimer::timeout, this, &ImageView::refine);
}

void ImageView::setScene(Scene scene) {
    invalidate();
    // The refiner must let go of the old picture, so that the engine can reuse its buffer.
    m_refiner.wait();
    scene.divider = m_scene.divider;
    m_scene = std::move(scene);
    const QSize size(m_scene.main.image.width(), m_scene.main.image.height());
    if (!size.isEmpty() && size != m_viewport.imageSize()) {
        m_viewport.setImageSize(size);
        moved();
    }
}

void ImageView::setCaption(const QString& text) {
    if (std::exchange(m_caption, text) != text)
        update();
}

void ImageView::setRegion(const std::optional<Rect>& region) {
    if (std::exchange(m_region, region) != region)
        update();
}

void ImageView::startMarking() {
    m_marking = true;
    update();
}

void ImageView::fit() {
    m_viewport.fit();
    moved();
}

void ImageView::zoomBy(double factor) {
    m_viewport.zoomTo(m_viewport.scale() * factor, m_mouse ? *m_mouse * devicePixelRatioF() : frameCentre());
    moved();
}

void ImageView::zoomToActualPixels() {
    m_viewport.zoomTo(1, m_mouse ? *m_mouse * devicePixelRatioF() : frameCentre());
    moved();
}

std::optional<QPoint> ImageView::hoveredPixel() const {
    if (!m_mouse || m_scene.main.image.empty())
        return std::nullopt;
    const QPointF point = m_viewport.toImage(*m_mouse * devicePixelRatioF() + QPointF(0.5, 0.5));
    const QSize size = m_viewport.imageSize();
    if (point.x() < 0 || point.y() < 0 || point.x() >= size.width() || point.y() >= size.height())
        return std::nullopt;
    return QPoint(static_cast<int>(point.x()), static_cast<int>(point.y()));
}

QPointF ImageView::positionOf(QPoint pixel) const {
    return m_viewport.toFrame(QPointF(pixel) + QPointF(0.5, 0.5)) / devicePixelRatioF();
}

QPoint ImageView::nearestPixel(QPointF position) const {
    const QPointF point = m_viewport.toImage(position * devicePixelRatioF() + QPointF(0.5, 0.5));
    const QSize size = m_viewport.imageSize();
    return {static_cast<int>(std::clamp(point.x(), 0.0, size.width() - 1.0)),
            static_cast<int>(std::clamp(point.y(), 0.0, size.height() - 1.0))};
}

QSize ImageView::frameSize() const {
    return {qCeil(width() * devicePixelRatioF()), qCeil(height() * devicePixelRatioF())};
}

QPointF ImageView::frameCentre() const {
    return QRectF({}, m_viewport.frameSize()).center();
}

QColor ImageView::backdrop() const {
    // Neither black nor white, so that the edge of a binary image shows.
    return blend(palette().window().color(), QColor(0x454b54), 0.8F);
}

void ImageView::moved() {
    invalidate();
    emit viewportChanged();
    emit hoverChanged();
}

void ImageView::invalidate() {
    m_stillTimer.stop();
    m_refiner.cancel();
    m_frameState = FrameState::Outdated;
    update();
}

void ImageView::renderFrame() {
    if (m_frame.size() != m_viewport.frameSize())
        m_frame = QImage(m_viewport.frameSize(), QImage::Format_RGB32);
    m_frame.setDevicePixelRatio(devicePixelRatioF());
    renderNearest(m_scene, m_viewport, m_frame);
    m_frameState = m_viewport.scale() < 1 ? FrameState::Sampled : FrameState::Final;
    if (m_frameState == FrameState::Sampled)
        m_stillTimer.start();
}

void ImageView::refine() {
    m_refiner.start(
        [this, scene = m_scene, viewport = m_viewport](const std::stop_token& stop) -> TaskThread::Continuation {
            QImage frame(viewport.frameSize(), QImage::Format_RGB32);
            if (frame.isNull())
                return nullptr;
            try {
                renderAveraged(scene, viewport, frame, stop);
            } catch (const std::bad_alloc&) {
                return nullptr;
            }
            return [this, frame] {
                m_frame = frame;
                m_frameState = FrameState::Final;
                update();
            };
        });
}

void ImageView::paintEvent(QPaintEvent* /*event*/) {
    const Stopwatch stopwatch;
    // Moving to a screen of another density changes the frame without a resize event.
    if (frameSize() != m_viewport.frameSize())
        resizeEvent(nullptr);
    QPainter painter(this);
    if (m_scene.main.image.empty()) {
        painter.fillRect(rect(), backdrop());
        painter.setPen(Qt::white);
        painter.drawText(rect(), Qt::AlignCenter, m_caption);
        return;
    }
    const bool isNew = m_frameState == FrameState::Outdated;
    if (isNew)
        renderFrame();

    painter.save();
    painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
    const QRect covered = m_viewport.coveredArea();
    for (const QRect& margin : QRegion(m_frame.rect()) - covered)
        painter.fillRect(margin, backdrop());
    painter.drawImage(covered, m_frame, covered);
    painter.restore();
    paintOverlays(painter);
    if (isNew)
        emit painted(stopwatch.ms());
}

void ImageView::paintOverlays(QPainter& painter) {
    drawPixelValues(painter, m_scene, m_viewport, devicePixelRatioF());
    if (m_scene.isSplit())
        drawDivider(painter, m_scene.divider * width(), rect());
    if (m_region)
        drawRegion(painter, *m_region, m_viewport, devicePixelRatioF());
    if (m_marking || !m_caption.isEmpty())
        drawCaption(painter, m_marking ? "Drag a rectangle on the image" : m_caption, {8, 8});
    if (hasFocus()) {
        painter.setPen(QPen(palette().highlight(), 3));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(rect());
    }
}

void ImageView::resizeEvent(QResizeEvent* /*event*/) {
    m_viewport.setFrameSize(frameSize());
    moved();
}

void ImageView::wheelEvent(QWheelEvent* event) {
    m_mouse = event->position();
    if (event->angleDelta().y() != 0)
        zoomBy(std::exp2(event->angleDelta().y() / 360.0));
}

ImageView::Drag ImageView::dragAt(const QMouseEvent& event) const {
    if (!m_scene.main.image.empty() && (m_marking || event.modifiers().testFlag(Qt::ShiftModifier)))
        return Drag::Region;
    const bool onDivider = m_scene.isSplit() && std::abs(event.position().x() - m_scene.divider * width()) <= 11;
    return onDivider ? Drag::Divider : Drag::Pan;
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    // A slider keeps its arrow keys, but a text field would swallow the view's shortcuts.
    if (qobject_cast<QSlider*>(window()->focusWidget()) == nullptr)
        setFocus();
    m_mouse = event->position();
    m_drag = event->button() == Qt::LeftButton ? dragAt(*event) : Drag::Pan;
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
    if (m_drag == Drag::Pan) {
        m_viewport.panBy(distance * devicePixelRatioF());
        moved();
    } else if (m_drag == Drag::Region) {
        const QRect span = QRect::span(m_regionStart, nearestPixel(event->position()));
        setRegion(Rect{span.x(), span.y(), span.width(), span.height()});
    } else if (m_drag == Drag::Divider) {
        m_scene.divider = std::clamp(event->position().x() / width(), 0.0, 1.0);
        invalidate();
    } else {
        setCursor(dragAt(*event) == Drag::Divider ? Qt::SplitHCursor : Qt::CrossCursor);
        emit hoverChanged();
    }
}

void ImageView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    setCursor(Qt::CrossCursor);
    if (std::exchange(m_drag, Drag::None) != Drag::Region)
        return;
    m_marking = false;
    update();
    emit regionMarked(std::optional(m_region));
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    if (m_viewport.scale() == 1)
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
    m_viewport.panBy(direction * 64 * devicePixelRatioF());
    moved();
}

} // namespace umatscope
