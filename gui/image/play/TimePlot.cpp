#include "gui/image/play/TimePlot.h"

#include "gui/core/Format.h"
#include "gui/image/play/Player.h"
#include "gui/look/Painting.h"

#include <QMouseEvent>
#include <QPainter>

namespace umatscope {
namespace {

/// A camera's plot starts over after this many frames.
constexpr int liveFrames = 600;
constexpr int axisWidth = 46;

} // namespace

TimePlot::TimePlot(Workbench& workbench) : m_workbench(workbench) {
    setAccessibleName("Over time");
    setToolTip("The count of objects, on the left axis, and the selected share, on the right one. Playing or \"Save "
               "curve\" fills the plot.\n"
               "Faint parts are from other settings, and an orange line marks a compile. Click to go there.");
    setFont(fontOf(TypeSize::Small));
    setCursor(Qt::PointingHandCursor);
    connect(&workbench.runs(), &Runs::finished, this, [this](const Report& report) {
        m_hasCompiled = m_hasCompiled || std::ranges::any_of(report.trace.events, &Event::compileMs);
    });
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &TimePlot::note);
}

void TimePlot::note() {
    const Document& document = m_workbench.document();
    const PlayedAxis axis(document);
    const std::size_t length = document.decoded.isLive ? liveFrames : axis.length;
    if (const std::pair<const ImageSource*, int> series{document.file.get(), axis.pageAt(0)};
        std::exchange(m_series, series) != series || m_points.size() != length)
        m_points.assign(length, {});
    const Outcome& outcome = m_workbench.runs().outcome();
    if (length < 2 || !m_workbench.runs().isAnswered() || m_workbench.runs().isStale())
        return;
    Recipe recipe = m_workbench.recipe();
    recipe.page = 1;
    m_settings += std::exchange(m_recipe, recipe) != recipe ? 1 : 0;
    const bool staysHere = std::exchange(m_place, axis.place % length) == m_place;
    Point& point = m_points[m_place];
    point = {outcome.report.objects() ? static_cast<float>(*outcome.report.objects()) : NAN,
             static_cast<float>(outcome.share.value_or(NAN)), m_settings,
             std::exchange(m_hasCompiled, false) || (staysHere && point.compiled)};
    setAccessibleDescription(
        (std::isnan(point.objects) ? "" : countText(static_cast<std::size_t>(point.objects), "object")) + '\n' +
        (outcome.share ? selectedText(*outcome.share) : ""));
    update();
}

void TimePlot::take(int page, double objects, double share) {
    const PlayedAxis axis(m_workbench.document());
    const auto [place, rest] = std::div(page - axis.pageAt(0), axis.stride);
    if (rest != 0 || place < 0 || place >= std::ssize(m_points))
        return;
    m_points[place] = {static_cast<float>(objects), static_cast<float>(share), m_settings, m_points[place].compiled};
    update();
}

Range TimePlot::rangeOf(float Point::*value) const {
    Range range{HUGE_VAL, 0};
    for (const Point& point : m_points)
        range = {std::fmin(range.lowest, point.*value), std::fmax(range.highest, point.*value)};
    return range;
}

QRectF TimePlot::area() const {
    return QRectF(rect()).adjusted(axisWidth, 3, -axisWidth, -fontMetrics().height() - 3);
}

double TimePlot::xOf(std::size_t place) const {
    return area().left() + area().width() * (static_cast<double>(place) + 0.5) / static_cast<double>(m_points.size());
}

void TimePlot::mouseMoveEvent(QMouseEvent* event) {
    const PlayedAxis axis(m_workbench.document());
    const auto place = static_cast<int>((event->position().x() - area().left()) / area().width() * axis.length);
    if (!m_workbench.document().decoded.isLive && event->buttons() == Qt::LeftButton)
        m_workbench.edit([&](Recipe& recipe) { recipe.page = axis.pageAt(std::clamp(place, 0, axis.length - 1)); });
}

/// Each column of the screen gets one point, which is the highest of its pages.
void TimePlot::paintCurve(QPainter& painter, float Point::*value, const QColor& colour, bool isFilled) const {
    const auto [lowest, highest] = rangeOf(value);
    const QRectF plot = area();
    QPolygonF line;
    bool isCurrent = false;
    const auto flush = [&] {
        if (line.isEmpty())
            return;
        QColor shade = colour;
        shade.setAlphaF(isCurrent ? 1 : 0.35F);
        painter.setPen(QPen(shade, line.size() > 1 ? 1.5 : 3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        line.size() > 1 ? painter.drawPolyline(line) : painter.drawPoint(line.first());
        shade.setAlphaF(shade.alphaF() / 5);
        painter.setPen(Qt::NoPen);
        painter.setBrush(shade);
        if (isFilled)
            painter.drawPolygon(line << QPointF(line.last().x(), plot.bottom())
                                     << QPointF(line.first().x(), plot.bottom()));
        line.clear();
    };
    // The frames that playing has dropped leave no hole.
    const double widestGap = std::max(8.0, xOf(1) - xOf(0) + 1);
    for (std::size_t place = 0; place < m_points.size(); ++place) {
        const Point& point = m_points[place];
        if (std::isnan(point.*value))
            continue;
        const QPointF spot(xOf(place),
                           plot.bottom() -
                               plot.height() * (highest > lowest ? (point.*value - lowest) / (highest - lowest) : 0.5));
        if (!line.isEmpty() && (isCurrent != (point.settings == m_settings) || spot.x() - line.last().x() > widestGap))
            flush();
        isCurrent = point.settings == m_settings;
        if (!line.isEmpty() && spot.x() - line.last().x() < 1)
            line.last().setY(std::min(line.last().y(), spot.y()));
        else
            line << spot;
    }
    flush();
}

void TimePlot::paintEvent(QPaintEvent* /*event*/) {
    if (m_points.size() < 2)
        return;
    QPainter painter(this);
    fillRounded(painter, area().adjusted(0, -3, 0, 3), colourOf(Surface::Canvas, palette()), 4);
    painter.setRenderHint(QPainter::Antialiasing);
    const std::array colours{colourOf(Tone::Memory, palette()), colourOf(Tone::Disk, palette())};
    paintCurve(painter, &Point::share, colours[1], true);
    paintCurve(painter, &Point::objects, colours[0], false);
    for (std::size_t place = 0; place < m_points.size(); ++place) {
        if (m_points[place].compiled || place == m_place)
            painter.fillRect(QRectF(xOf(place) - 0.75, 0, 1.5, area().bottom() + 3),
                             place == m_place ? palette().windowText().color() : colourOf(Tone::Compiled, palette()));
    }
    paintAxes(painter, colours);
}

/// The ends of both curves' ranges stand beside the plot. Under it stand its first and last page, and the open one's
/// values.
void TimePlot::paintAxes(QPainter& painter, const std::array<QColor, 2>& colours) const {
    const QRectF plot = area();
    const double line = fontMetrics().height();
    const QStringList legend = accessibleDescription().split('\n');
    const QRectF foot(plot.left(), height() - line, plot.width(), line);
    for (const bool isShare : {false, true}) {
        const auto [lowest, highest] = rangeOf(isShare ? &Point::share : &Point::objects);
        if (lowest > highest)
            continue;
        const auto write = [&](double value, double top) {
            drawFigures(painter, {isShare ? plot.right() + 4 : 0, top, axisWidth - 4, line},
                        isShare ? decimalText(100 * value, value < 1 ? 1 : 0) + " %" : roundedText(value, 6),
                        isShare ? Qt::AlignLeft : Qt::AlignRight);
        };
        painter.setPen(colours.at(isShare ? 1 : 0));
        write(highest, highest > lowest ? 0 : plot.center().y() - line / 2);
        if (highest > lowest)
            write(lowest, plot.bottom() + 3 - line);
        drawFigures(painter,
                    isShare ? foot.adjusted(foot.width() / 2 - 10, 0, 0, 0)
                            : foot.adjusted(0, 0, -foot.width() / 2 - 20, 0),
                    legend.value(isShare ? 1 : 0), isShare ? Qt::AlignLeft : Qt::AlignRight);
    }
    const Document& document = m_workbench.document();
    if (document.decoded.isLive)
        return;
    painter.setPen(quietText(palette()));
    drawFigures(painter, foot, QString(document.pageNoun()) + " 1");
    drawFigures(painter, foot, QString::number(m_points.size()), Qt::AlignRight);
}

} // namespace umatscope
