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

PlotArea StrideChart::area() const {
    double slowest = 1e-6;
    for (const auto& [stride, ms] : m_stride != 0 ? m_series.front().kernelMs : std::map<int, double>())
        slowest = std::max(slowest, ms);
    const double top = fontMetrics().height() + 2;
    return {QRectF(0, top, width(), height() - top), {{0, 1.0 * width()}}, {{0, slowest}}};
}

void StrideChart::draw(PlotPainter& painter) const {
    if (m_stride == 0)
        return;
    std::vector<std::pair<int, double>> bars(m_series.front().kernelMs.begin(), m_series.front().kernelMs.end());
    // Where figures would collide, the current stride keeps its own, and then the fastest ones do.
    std::ranges::sort(bars, {}, [this](const auto& bar) { return std::pair(bar.first != m_stride, bar.second); });
    const bool isShort = painter.area().upward.range.highest < 1;
    const double inset = m_control.slider()->inset();
    for (const auto& [stride, ms] : bars) {
        const double x = inset + (width() - 2 * inset) * m_control.scale().shareOf(stride);
        const bool isCurrent = stride == m_stride;
        const double figure = isShort ? 1000 * ms : ms;
        painter.bar({x - 4, x + 4}, ms, colourOf(isCurrent ? toneOf(m_origin) : Tone::Memory, palette()), 0);
        painter.caption(x, 1,
                        decimalText(figure, figure < 10 ? 1 : 0) + (!isCurrent ? ""
                                                                    : isShort  ? " µs"
                                                                               : " ms"),
                        isCurrent ? palette().windowText().color() : quietText(palette()));
    }
    painter.caption(width(), 1, "kernel time", quietText(palette()));
}

} // namespace umatscope
