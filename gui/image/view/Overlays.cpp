#include "gui/image/view/Overlays.h"

#include "engine/image/Channel.h"
#include "engine/ops/frame/Colours.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

QString valueLines(const Image& image, int x, int y) {
    QStringList lines;
    for (int channel = 0; channel < colourChannels(image.shape()); ++channel) {
        const double value = image.at(x, y, channel);
        lines << (isFloat(image.depth()) ? QLocale().toString(value, 'g', 4).remove(QLocale().groupSeparator())
                                         : numberText(value));
    }
    return lines.join('\n');
}

bool valuesFit(const Shape& shape, double cell, const QFontMetricsF& font) {
    constexpr std::array digits{3, 4, 5, 6, 11, 9, 9};
    const double width = digits.at(static_cast<std::size_t>(shape.depth)) * font.horizontalAdvance('0');
    return cell >= std::max(width, colourChannels(shape) * font.height()) + 6;
}

} // namespace

void drawPixelValues(QPainter& painter, const Frame& frame, const Viewport& viewport, double pixelRatio) {
    const double cell = viewport.scale() / pixelRatio;
    const QFontMetricsF font(painter.font());
    const Rect visible = frame.view.geometry.visible();
    for (int y = 0; viewport.scale() >= Frame::valueScale && y < visible.height; ++y) {
        for (int x = 0; x < visible.width; ++x) {
            const QRectF box(viewport.toFrame(QPointF(visible.x + x, visible.y + y)) / pixelRatio, QSizeF(cell, cell));
            const Layer& layer =
                (box.center().x() * pixelRatio < frame.scene.back().area.x ? frame.scene.front() : frame.scene.back())
                    .layer;
            if (layer.picture >= Picture::Objects || !valuesFit(frame.values[layer.picture].shape(), cell, font))
                continue;
            Colour colour = 0;
            layerColours(layer, frame.values, y, std::array{x}, &colour);
            painter.setPen(QColor(128, 128, 128, 70));
            painter.drawLines({QLineF(box.topLeft(), box.topRight()), QLineF(box.topLeft(), box.bottomLeft())});
            painter.setPen(qGray(colour) < 128 ? Qt::white : Qt::black);
            painter.drawText(box, Qt::AlignCenter, valueLines(frame.values[layer.picture], x, y));
        }
    }
}

void drawBox(QPainter& painter, const Rect& region, const QString& caption, const Viewport& viewport,
             double pixelRatio) {
    const QRectF whole(viewport.toFrame(QPointF(region.x, region.y)) / pixelRatio,
                       QSizeF(region.width, region.height) * viewport.scale() / pixelRatio);
    // Zoomed in, the outline can be millions of dashes long.
    const QRectF box = whole & QRectF({}, viewport.frameSize() / pixelRatio).adjusted(-4, -4, 4, 4);
    if (box.isEmpty())
        return;
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(Qt::black, 2), QPen(QColor(0xffd23f), 2, Qt::DashLine)}) {
        painter.setPen(pen);
        painter.drawRect(box);
    }
    drawCaption(painter, caption,
                QPointF(std::min(box.left() + 4, viewport.frameSize().width() / pixelRatio -
                                                     painter.fontMetrics().horizontalAdvance(caption) - 20),
                        box.top() + (box.top() > 30 ? -27 : 6)));
}

void drawMarks(QPainter& painter, const std::vector<Rect>& marks, const Viewport& viewport, double pixelRatio) {
    const QRectF whole({}, viewport.frameSize() / pixelRatio);
    for (const Rect& mark : marks) {
        const QRectF box(viewport.toFrame(QPointF(mark.x, mark.y)) / pixelRatio,
                         QSizeF(mark.width, mark.height) * viewport.scale() / pixelRatio);
        const double across = std::max(0.0, 3 - box.width()) / 2;
        const double down = std::max(0.0, 3 - box.height()) / 2;
        painter.fillRect(box.adjusted(-across, -down, across, down) & whole,
                         QColor(255, 60, 80, across + down > 0 ? 230 : 80));
    }
}

void drawOutlines(QPainter& painter, const QList<QPolygonF>& outlines, const QTransform& toWidget, double ringRadius) {
    // A wider pen is many times slower, so only a few outlines get one.
    constexpr qsizetype fewPoints = 2000;
    qsizetype points = 0;
    for (const QPolygonF& outline : outlines)
        points += outline.size();
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(QColor(0x00e676), points < fewPoints && ringRadius > 2 ? 2 : 1));
    for (const QPolygonF& outline : outlines) {
        if (outline.size() == 1)
            painter.drawEllipse(toWidget.map(outline.first()), ringRadius, ringRadius);
        else
            painter.drawPolygon(toWidget.map(outline));
    }
}

void drawDivider(QPainter& painter, double x, const QRect& widget) {
    const QColor accent(0x3d9bff);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(accent, 2));
    painter.drawLine(QPointF(x, 0), QPointF(x, widget.height()));
    painter.setBrush(Qt::white);
    const QPointF centre(x, widget.height() / 2.0);
    painter.drawEllipse(centre, 11, 11);
    for (const double side : {-1, 1})
        painter.drawPolyline(
            QPolygonF({centre + QPointF(3 * side, -4), centre + QPointF(7 * side, 0), centre + QPointF(3 * side, 4)}));
    drawCaption(painter, "Original", {x - 8, 8}, Qt::AlignRight);
    drawCaption(painter, "Result", {x + 8, 8});
}

void drawCaption(QPainter& painter, const QString& text, QPointF anchor, Qt::Alignment side) {
    const QRect room(0, 0, std::max(100, painter.window().width() - 32), 0);
    QRectF plate(anchor,
                 QSizeF(painter.fontMetrics().boundingRect(room, Qt::TextWordWrap, text).size()) + QSizeF(16, 8));
    if (side.testFlag(Qt::AlignRight))
        plate.moveRight(anchor.x());
    if (side.testFlag(Qt::AlignHCenter))
        plate.translate(-plate.width() / 2, 0);
    if (side.testFlag(Qt::AlignBottom))
        plate.moveBottom(anchor.y());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(20, 24, 30, 215));
    painter.drawRoundedRect(plate, 5, 5);
    painter.setPen(Qt::white);
    painter.drawText(plate.adjusted(7, 0, -7, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
}

} // namespace umatscope
