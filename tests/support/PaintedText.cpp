#include "tests/support/PaintedText.h"

#include <QImage>
#include <QPaintEngine>
#include <QPainter>
#include <QWidget>

namespace umatscope::test {
namespace {

class TextCollector : public QPaintEngine {
public:
    explicit TextCollector(QStringList& lines) : QPaintEngine(AllFeatures), m_lines(lines) {}

    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState& /*state*/) override {}
    void drawPixmap(const QRectF& /*area*/, const QPixmap& /*pixmap*/, const QRectF& /*part*/) override {}
    void drawPath(const QPainterPath& /*path*/) override {}
    void drawPolygon(const QPointF* /*points*/, int /*count*/, PolygonDrawMode /*mode*/) override {}
    void drawTextItem(const QPointF& /*place*/, const QTextItem& item) override { m_lines << item.text(); }

private:
    QStringList& m_lines;
};

/// It takes its size and its resolution from the image that it is.
class TextCanvas : public QImage {
public:
    TextCanvas(QSize extent, TextCollector& collector) : QImage(extent, Format_RGB32), m_collector(collector) {}

    QPaintEngine* paintEngine() const override { return &m_collector; }

private:
    TextCollector& m_collector;
};

} // namespace

QStringList paintedText(QWidget& widget) {
    QStringList lines;
    TextCollector collector(lines);
    TextCanvas canvas(widget.size(), collector);
    QPainter painter(&canvas);
    widget.render(&painter);
    painter.end();
    lines.removeAll("");
    return lines;
}

} // namespace umatscope::test
