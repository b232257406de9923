#include "gui/look/Icons.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>

namespace umatscope {

namespace {

using Strokes = QList<QPolygonF>;

QPolygonF box(double left, double top, double right, double bottom) {
    return QRectF(QPointF(left, top), QPointF(right, bottom));
}

/// On a grid of 16.
Strokes strokesOf(Sign sign) {
    const QPolygonF window = box(1.5, 2.5, 14.5, 13.5);
    const Strokes corners{{{1.5, 5.5}, {1.5, 2.5}, {4.5, 2.5}},
                          {{11.5, 2.5}, {14.5, 2.5}, {14.5, 5.5}},
                          {{14.5, 10.5}, {14.5, 13.5}, {11.5, 13.5}},
                          {{4.5, 13.5}, {1.5, 13.5}, {1.5, 10.5}}};
    switch (sign) {
    case Sign::Open:
        return {{{1.5, 13.5}, {1.5, 3.5}, {6, 3.5}, {7.5, 5.5}, {12.5, 5.5}, {12.5, 7.5}},
                {{1.5, 13.5}, {4, 7.5}, {15, 7.5}, {12.5, 13.5}, {1.5, 13.5}}};
    case Sign::Save:
        return {{{2.5, 10.5}, {2.5, 13.5}, {13.5, 13.5}, {13.5, 10.5}}, {{8, 2}, {8, 10}}, {{5, 7}, {8, 10}, {11, 7}}};
    case Sign::Undo:
    case Sign::Redo:
        return {{{5.5, 2.5}, {2.5, 5.5}, {5.5, 8.5}},
                {{2.5, 5.5}, {10, 5.5}, {12.5, 6.5}, {13.5, 9}, {12.5, 11.5}, {10, 12.5}, {7, 12.5}}};
    case Sign::Fit:
        return corners + Strokes{box(5.5, 5.5, 10.5, 10.5)};
    case Sign::ActualPixels:
        return {{{2, 5.5}, {4.5, 3.5}, {4.5, 12.5}},
                {{11, 5.5}, {13.5, 3.5}, {13.5, 12.5}},
                {{8.5, 6}, {8.5, 6.8}},
                {{8.5, 10}, {8.5, 10.8}}};
    case Sign::Controls:
        return {window, {{5.5, 2.5}, {5.5, 13.5}}};
    case Sign::RunPanel:
        return {window, {{10.5, 2.5}, {10.5, 13.5}}};
    case Sign::Tabs:
        return {window, {{1.5, 10.5}, {14.5, 10.5}}};
    case Sign::FullScreen:
        break;
    }
    return {box(1.5, 2.5, 14.5, 10.5), {{8, 10.5}, {8, 13.5}}, {{5, 13.5}, {11, 13.5}}};
}

class LineIcon final : public QIconEngine {
public:
    explicit LineIcon(Sign sign) : m_sign(sign) {}

    QIconEngine* clone() const override { return new LineIcon(m_sign); }

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State /*state*/) override {
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(area.topLeft());
        painter->scale(area.width() / 16.0, area.height() / 16.0);
        if (m_sign == Sign::Redo)
            painter->setTransform({-1, 0, 0, 1, 16, 0}, true);
        const QColor ink = QApplication::palette().color(
            mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, QPalette::WindowText);
        painter->setPen(QPen(ink, 1.15, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        for (const QPolygonF& stroke : strokesOf(m_sign))
            painter->drawPolyline(stroke);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap drawn(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        paint(&painter, drawn.rect(), mode, state);
        return drawn;
    }

private:
    Sign m_sign;
};

} // namespace

QIcon iconOf(Sign sign) {
    return QIcon(new LineIcon(sign));
}

} // namespace umatscope
