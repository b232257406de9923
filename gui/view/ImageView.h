#pragma once

#include "gui/support/TaskThread.h"
#include "gui/view/Scene.h"
#include "gui/view/Viewport.h"

#include <QTimer>
#include <QWidget>

#include <optional>

namespace umatscope {

/// Shows a Scene with zoom and pan. It converts only the visible pixels, straight from the engine's memory.
/// Zoomed out, a frame of single samples appears at once, and an averaged one replaces it when things are still.
class ImageView : public QWidget {
    Q_OBJECT

public:
    explicit ImageView(QWidget* parent = nullptr);

    /// Once this returns, the view holds no image of the previous scene. The divider stays where it is.
    void setScene(Scene scene);

    /// Shown over the top left corner, or in the middle if there is no image.
    void setCaption(const QString& text);

    /// The rectangle to outline, in image pixels.
    void setRegion(const std::optional<Rect>& region);

    /// Makes the next drag mark a region, as a drag with Shift always does.
    void startMarking();

    void fit();
    void zoomBy(double factor);
    void zoomToActualPixels();

    const Viewport& viewport() const { return m_viewport; }

    /// Whether the frame on screen is final, with no averaged one still to come.
    bool isFinal() const { return m_frameState == FrameState::Final; }

    /// The image pixel under the mouse, if any.
    std::optional<QPoint> hoveredPixel() const;

    /// The centre of an image pixel in the widget's coordinates.
    QPointF positionOf(QPoint pixel) const;

signals:
    /// A new frame of samples has been painted, in this much time.
    void painted(double ms);
    void viewportChanged();
    void hoverChanged();
    /// Empty after a click without a drag.
    void regionMarked(const std::optional<umatscope::Rect>& region);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class FrameState : std::uint8_t { Outdated, Sampled, Final };
    enum class Drag : std::uint8_t { None, Pan, Divider, Region };

    QSize frameSize() const;
    QPointF frameCentre() const;
    QColor backdrop() const;
    Drag dragAt(const QMouseEvent& event) const;
    QPoint nearestPixel(QPointF position) const;
    void moved();
    void invalidate();
    void renderFrame();
    void refine();
    void paintOverlays(QPainter& painter);

    Scene m_scene;
    Viewport m_viewport;
    QString m_caption;
    QImage m_frame;
    FrameState m_frameState = FrameState::Outdated;
    Drag m_drag = Drag::None;
    std::optional<QPointF> m_mouse;
    std::optional<Rect> m_region;
    QPoint m_regionStart;
    bool m_marking = false;
    QTimer m_stillTimer;
    TaskThread m_refiner;
};

} // namespace umatscope
