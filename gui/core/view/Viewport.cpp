#include "gui/core/view/Viewport.h"

#include <algorithm>
#include <cmath>

namespace umatscope {
namespace {

/// Centres a short image, and keeps a long one from leaving a gap.
double placed(double corner, double imageLength, double frameLength) {
    const double slack = frameLength - imageLength;
    return slack >= 0 ? std::floor(slack / 2) : std::clamp(corner, slack, 0.0);
}

} // namespace

void Viewport::setImageSize(QSize size) {
    m_fitted = m_fitted || size != m_image;
    m_image = size;
    settle();
}

void Viewport::setFrameSize(QSize size) {
    const QSize frame = size.expandedTo({1, 1});
    m_corner += QPointF(frame.width() - m_frame.width(), frame.height() - m_frame.height()) / 2;
    m_frame = frame;
    settle();
}

void Viewport::fit() {
    m_fitted = true;
    settle();
}

void Viewport::zoomTo(double scale, QPointF anchor) {
    const QPointF held = toImage(anchor);
    m_fitted = false;
    m_scale = std::clamp(scale, std::min(fitScale(), 1.0) / 4, maxScale);
    m_corner = anchor - held * m_scale;
    settle();
}

void Viewport::panBy(QPointF distance) {
    m_corner += distance;
    settle();
}

FrameGeometry Viewport::geometry() const {
    const QPointF end = toFrame(QPointF(m_image.width(), m_image.height()));
    const auto pixel = [](double edge, int length) {
        return static_cast<int>(std::clamp<double>(std::ceil(edge - 0.5), 0, length));
    };
    const QPoint first(pixel(m_corner.x(), m_frame.width() - 1), pixel(m_corner.y(), m_frame.height() - 1));
    // An image that is thinner than a pixel still gets one.
    const QSize size(pixel(end.x(), m_frame.width()) - first.x(), pixel(end.y(), m_frame.height()) - first.y());
    const QPointF origin = toImage({0, 0});
    return {m_frame.width(),
            m_frame.height(),
            {origin.x(), m_scale, m_image.width()},
            {origin.y(), m_scale, m_image.height()},
            {first.x(), first.y(), std::max(1, size.width()), std::max(1, size.height())}};
}

double Viewport::fitScale() const {
    return std::min({static_cast<double>(m_frame.width()) / m_image.width(),
                     static_cast<double>(m_frame.height()) / m_image.height(), maxScale});
}

void Viewport::settle() {
    if (m_fitted)
        m_scale = fitScale();
    m_corner = {placed(m_corner.x(), m_image.width() * m_scale, m_frame.width()),
                placed(m_corner.y(), m_image.height() * m_scale, m_frame.height())};
}

} // namespace umatscope
