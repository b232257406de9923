#include "gui/look/Painting.h"

#include <QGlyphRun>
#include <QRawFont>
#include <QWidget>

namespace umatscope {

void fillRounded(QPainter& painter, const QRectF& area, const QColor& colour, double radius) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(area, radius, radius);
    painter.restore();
}

void outlineRounded(QPainter& painter, const QRectF& area, const QColor& colour, double width, double radius) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour, width));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(area - QMarginsF(1, 1, 1, 1) * (width / 2), radius - width / 2, radius - width / 2);
    painter.restore();
}

void drawFocus(QPainter& painter, const QRectF& area, const QPalette& palette) {
    outlineRounded(painter, area, accentOf(palette), 2);
}

void paintPlaceholder(QPainter& painter, const QWidget& chart, const QString& text) {
    fillRounded(painter, chart.rect(), chart.palette().base().color(), spacing::radius + 2);
    painter.setPen(quietText(chart.palette()));
    painter.drawText(chart.rect(), Qt::AlignCenter, text);
}

// Qt 6.4 cannot ask a font for its tabular figures, so the glyphs are placed here.
double drawFigures(QPainter& painter, const QRectF& area, const QString& text, Qt::Alignment side) {
    const QRawFont font = QRawFont::fromFont(painter.font());
    QList<quint32> glyphs = font.glyphIndexesForString(text + '0');
    const QList<QPointF> advances = font.advancesForGlyphIndexes(glyphs);
    const bool isSimple =
        font.isValid() && glyphs.size() == text.size() + 1 && !glyphs.contains(0) &&
        std::ranges::none_of(text, [](QChar c) { return c.unicode() >= 0x300 && c.unicode() < 0x2000; });
    QList<QPointF> places;
    double width = 0;
    for (qsizetype i = 0; isSimple && i < text.size(); ++i) {
        const double room = advances[text[i].isDigit() ? text.size() : i].x();
        places << QPointF(width + (room - advances[i].x()) / 2, 0);
        width += room;
    }
    if (!isSimple || width > area.width()) {
        QRectF drawn;
        painter.drawText(area, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextSingleLine,
                         QFontMetricsF(painter.font()).elidedText(text, Qt::ElideRight, area.width()), &drawn);
        return drawn.width();
    }
    glyphs.removeLast();
    QGlyphRun run;
    run.setRawFont(font);
    run.setGlyphIndexes(glyphs);
    run.setPositions(places);
    const double spare = (area.width() - width) * (side == Qt::AlignRight ? 1 : side == Qt::AlignHCenter ? 0.5 : 0);
    painter.drawGlyphRun({area.left() + spare, std::round(area.center().y() + (font.ascent() - font.descent()) / 2)},
                         run);
    return width;
}

} // namespace umatscope
