#include "gui/image/controls/StrideChart.h"

#include "gui/core/Format.h"
#include "gui/look/Painting.h"

#include <QPainter>

namespace umatscope {

StrideChart::StrideChart(Workbench& workbench, const NumberControl& control)
    : m_workbench(workbench), m_control(control) {
    setAccessibleName("Kernel time of each stride");
    setToolTip("Each bar is the kernel's time in the latest run with that stride. The Tune workspace measures "
               "every stride many times.");
    setFont(fontOf(TypeSize::Small));
    setFixedHeight(fontMetrics().height() + 18);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &StrideChart::note);
}

void StrideChart::note() {
    constexpr std::size_t mostSeries = 32;
    const Report& report = m_workbench.report();
    const KernelRun* run = report.kernel();
    update();
    if (run == nullptr || !report.selector().step.values.has(key::stride)) {
        m_stride = 0;
        setAccessibleDescription({});
        return;
    }
    Series series{report.device.identity(), report.selected.shape, report.selector().step.values};
    m_stride = series.others.whole(key::stride);
    m_origin = run->lookup.origin;
    for (const std::string_view name : {key::stride, key::thresh, key::maxval})
        series.others.unset(name);
    const auto known = std::ranges::find_if(m_series, [&](const Series& each) {
        return each.device == series.device && each.shape == series.shape && each.others == series.others;
    });
    if (known != m_series.end()) {
        series.kernelMs = known->kernelMs;
        m_series.erase(known);
    }
    series.kernelMs[m_stride] = run->launch.kernelMs;
    QStringList spoken;
    for (const auto& [stride, ms] : series.kernelMs)
        spoken << QString("stride %1: %2").arg(stride).arg(durationText(ms));
    setAccessibleDescription(spoken.join('\n'));
    m_series.push_front(std::move(series));
    m_series.resize(std::min(m_series.size(), mostSeries));
}

void StrideChart::paintEvent(QPaintEvent* /*event*/) {
    if (m_stride == 0)
        return;
    std::vector<std::pair<int, double>> bars(m_series.front().kernelMs.begin(), m_series.front().kernelMs.end());
    // Where figures would collide, the current stride keeps its own, and then the fastest ones do.
    std::ranges::sort(bars, {}, [this](const auto& bar) { return std::pair(bar.first != m_stride, bar.second); });
    const double slowest = std::max(1e-6, std::ranges::max(bars, {}, &std::pair<int, double>::second).second);
    const double factor = slowest < 1 ? 1000 : 1;
    const double line = fontMetrics().height();
    const double inset = m_control.slider()->inset();

    QPainter painter(this);
    std::vector<QRectF> figures;
    const auto write = [&](const QString& text, QRectF place) {
        place.moveLeft(std::clamp(place.left(), 0.0, std::max(0.0, width() - place.width())));
        if (std::ranges::none_of(figures, [&](const QRectF& other) { return other.intersects(place); }))
            painter.drawText(figures.emplace_back(place), Qt::AlignCenter, text);
    };
    const QString unit = slowest < 1 ? "µs" : "ms";
    for (const auto& [stride, ms] : bars) {
        const double x = inset + (width() - 2 * inset) * m_control.scale().shareOf(stride);
        const double tall = std::max(2.0, (height() - line - 2) * ms / slowest);
        const bool isCurrent = stride == m_stride;
        painter.fillRect(QRectF(x - 4, height() - tall, 8, tall),
                         colourOf(isCurrent ? toneOf(m_origin) : Tone::Memory, palette()));
        painter.setPen(isCurrent ? palette().windowText().color() : quietText(palette()));
        const QString text = decimalText(ms * factor, ms * factor < 10 ? 1 : 0) + (isCurrent ? ' ' + unit : "");
        const double room = fontMetrics().horizontalAdvance(text) + 4;
        write(text, {x - room / 2, 1, room, line});
    }
    painter.setPen(quietText(palette()));
    const QString caption = "kernel time";
    write(caption, {1.0 * width(), 1, fontMetrics().horizontalAdvance(caption) + 4.0, line});
}

} // namespace umatscope
