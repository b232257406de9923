#pragma once

#include "engine/ops/frame/FrameGeometry.h"

#include <QRect>
#include <QSize>

namespace umatscope {

/// Maps between image pixels and the device pixels of a frame.
class Viewport {
public:
    static constexpr double maxScale = 256;

    /// A new image size fits the view again. An equal one keeps zoom and position, for stepping through a stack.
    void setImageSize(QSize size);
    void setFrameSize(QSize size);

    /// Shows the whole image, also after the frame is resized.
    void fit();

    /// Keeps the image point under `anchor` where it is.
    void zoomTo(double scale, QPointF anchor);
    void panBy(QPointF distance);

    bool isFitted() const { return m_fitted; }
    QSize imageSize() const { return m_image; }
    QSize frameSize() const { return m_frame; }

    /// Device pixels for each image pixel.
    double scale() const { return m_scale; }

    QPointF toImage(QPointF framePoint) const { return (framePoint - m_corner) / m_scale; }
    QPointF toFrame(QPointF imagePoint) const { return imagePoint * m_scale + m_corner; }

    FrameGeometry geometry() const;

private:
    double fitScale() const;
    void settle();

    QSize m_image{1, 1};
    QSize m_frame{1, 1};
    double m_scale = 1;
    /// The image's top left corner in the frame.
    QPointF m_corner;
    bool m_fitted = true;
};

} // namespace umatscope
