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

PlotArea TimePlot::area() const {
    return {QRectF(rect()).adjusted(axisWidth, 3, -axisWidth, -fontMetrics().height() - 3),
            {{-0.5, static_cast<double>(m_points.size()) - 0.5}}};
}

void TimePlot::pick(double value) {
    const PlayedAxis axis(m_workbench.document());
    if (!m_workbench.document().decoded.isLive)
        m_workbench.edit(
            [&](Recipe& recipe) { recipe.page = axis.pageAt(std::clamp(qRound(value), 0, axis.length - 1)); });
}

void TimePlot::drawSeries(PlotPainter& painter, float Point::*value, const QColor& colour, bool isFilled) const {
    const Range range = rangeOf(value);
    const PlotAxis axis{range};
    QPolygonF line;
    bool isCurrent = false;
    const auto flush = [&] {
        const auto faded = [&](float alpha) {
            return QColor::fromRgbF(colour.redF(), colour.greenF(), colour.blueF(), alpha * (isCurrent ? 1 : 0.35F));
        };
        painter.series(std::exchange(line, {}), faded(1),
                       isFilled && range.highest > range.lowest ? faded(0.2F) : QColor());
    };
    // The frames that playing has dropped leave no hole.
    const double widestHole = std::max(1.0, 8 * static_cast<double>(m_points.size()) / painter.area().rect.width());
    for (double place = 0; const Point& point : m_points) {
        if (!std::isnan(point.*value)) {
            if (!line.isEmpty() &&
                (isCurrent != (point.settings == m_settings) || place - line.last().x() > widestHole))
                flush();
            isCurrent = point.settings == m_settings;
            line << QPointF(place, axis.shareOf(point.*value));
        }
        ++place;
    }
    flush();
}

void TimePlot::draw(PlotPainter& painter) const {
    if (m_points.size() < 2)
        return;
    fillRounded(painter, painter.area().rect.adjusted(0, -3, 0, 3), colourOf(Surface::Canvas, palette()), 4);
    const std::array colours{colourOf(Tone::Memory, palette()), colourOf(Tone::Disk, palette())};
    drawSeries(painter, &Point::share, colours[1], true);
    drawSeries(painter, &Point::objects, colours[0], false);
    for (std::size_t place = 0; place < m_points.size(); ++place) {
        if (m_points[place].compiled || place == m_place)
            painter.rule(
                static_cast<double>(place),
                QPen(place == m_place ? palette().windowText().color() : colourOf(Tone::Compiled, palette()), 1.5));
    }
    drawAxes(painter, colours);
}

void TimePlot::drawScale(PlotPainter& painter, const Range& range, bool isShare) const {
    const QRectF plot = painter.area().rect;
    const double line = fontMetrics().height();
    const auto write = [&](double value, double top) {
        drawFigures(painter, {isShare ? plot.right() + 4 : 0, top, axisWidth - 4, line},
                    isShare ? decimalText(100 * value, value < 1 ? 1 : 0) + " %" : roundedText(value, 6),
                    isShare ? Qt::AlignLeft : Qt::AlignRight);
    };
    write(range.highest, range.highest > range.lowest ? 0 : plot.center().y() - line / 2);
    if (range.highest > range.lowest)
        write(range.lowest, plot.bottom() + 3 - line);
}

/// The ends of both curves' ranges stand beside the plot. Under it stand its first and last page, and the open one's
/// values.
void TimePlot::drawAxes(PlotPainter& painter, const std::array<QColor, 2>& colours) const {
    const QRectF plot = painter.area().rect;
    const double line = fontMetrics().height();
    const QStringList legend = accessibleDescription().split('\n');
    const QRectF foot(plot.left(), height() - line, plot.width(), line);
    for (const bool isShare : {false, true}) {
        const Range range = rangeOf(isShare ? &Point::share : &Point::objects);
        if (range.lowest > range.highest)
            continue;
        painter.setPen(colours.at(isShare ? 1 : 0));
        drawScale(painter, range, isShare);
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
