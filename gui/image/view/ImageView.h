#pragma once

#include "gui/core/view/Viewer.h"

#include <QWidget>

#include <optional>

namespace umatscope {

/// Paints a Viewer's frames, and turns the mouse and keys into zooming, panning and marking.
class ImageView : public QWidget {
    Q_OBJECT

public:
    explicit ImageView(Viewer& viewer);

    /// Shown over the top left corner, or in the middle if there is no image.
    void setCaption(const QString& text);

    /// Shown at the bottom, in the middle.
    void setHint(const QString& text);
    const QString& hint() const { return m_hint; }
    /// The rectangle to outline, in image pixels.
    void setRegion(const std::optional<Rect>& region);

    /// A box around what the user has picked, with its caption. An empty one removes it.
    void setHighlight(const Rect& box, const QString& caption);
    /// Tints the places of a kernel's mistakes.
    void setMarks(const std::vector<Rect>& marks);
    /// See drawOutlines. They show with the next frame.
    void setOutlines(const QList<QPolygonF>& outlines) { m_outlines = outlines; }
    /// Whether each pixel has its value on it where the zoom leaves room.
    void setShowsValues(bool shows) { m_showsValues = shows; }
    /// It shows in place of the caption while it is not empty.
    void setRemark(const QString& text);
    /// Makes the next drag mark a region, as a drag with Shift always does.
    void startMarking();

    void fit();
    void zoomBy(double factor);
    void zoomToActualPixels();

    const Viewport& viewport() const { return m_viewer.viewport(); }

    /// The image pixel under the mouse, if any.
    std::optional<QPoint> hoveredPixel() const;

    /// The centre of an image pixel in the widget's coordinates.
    QPointF positionOf(QPoint pixel) const;

signals:
    /// A new frame has been painted, in this much time.
    void painted(double ms);
    void hoverChanged();
    /// A click without a drag.
    void clicked(QPoint pixel);
    /// Empty after a click without a drag.
    void regionMarked(const std::optional<umatscope::Rect>& region);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Pan, Divider, Region };

    QSize frameSize() const;
    QPointF frameCentre() const;
    QColor backdrop() const;
    Drag dragAt(const QMouseEvent& event) const;
    QPoint nearestPixel(QPointF position) const;
    bool isSideBySide() const { return m_viewer.view().mode == ViewMode::SideBySide; }
    void zoomTo(double scale);
    void paintFrame(QPainter& painter, const Frame& frame);
    void paintOverlays(QPainter& painter, const Frame& frame);

    Viewer& m_viewer;
    QString m_caption;
    QString m_remark;
    std::vector<Rect> m_marks;
    QList<QPolygonF> m_outlines;
    bool m_showsValues = true;
    QString m_hint;
    bool m_wasTabbedTo = false;
    int m_paintedFrame = 0;
    bool m_isPaintedEarly = false;
    Drag m_drag = Drag::None;
    std::optional<QPointF> m_mouse;
    std::optional<Rect> m_region;
    QPoint m_regionStart;
    std::optional<QPointF> m_clickStart;
    Rect m_highlight;
    QString m_highlightCaption;
    bool m_marking = false;
};

} // namespace umatscope
