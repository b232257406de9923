#include "gui/core/view/HistogramZoom.h"

namespace umatscope {

HistogramZoom::HistogramZoom(Runs& runs) : m_runs(runs) {
    connect(&runs, &Runs::outcomeChanged, this, &HistogramZoom::count);
}

void HistogramZoom::setSource(const Source& source) {
    m_sourceRange = source.range;
    m_robustRange = source.robustRange;
}

void HistogramZoom::set(std::optional<Range> span) {
    m_wanted = span;
    count();
    emit changed();
}

void HistogramZoom::zoom(const StepInput& stepInput, double around, double factor) {
    const Range span = narrowed(stepInput).range;
    Range next{std::max(stepInput.range.lowest, std::lerp(around, span.lowest, factor)),
               std::min(stepInput.range.highest, std::lerp(around, span.highest, factor))};
    if (!isFloat(stepInput.shape.depth))
        next = {std::floor(next.lowest), std::ceil(next.highest)};
    if (next.highest - next.lowest > 1e-5 * std::abs(around) && next.highest > next.lowest)
        set(next);
}

StepInput HistogramZoom::narrowed(StepInput stepInput) const {
    // After a hat, the range starts at 0 and keeps its length.
    const Range shifted{0, m_robustRange.highest - m_robustRange.lowest};
    const bool isShifted = stepInput.range == Range{0, m_sourceRange.highest - m_sourceRange.lowest} ||
                           (stepInput.isDifference && stepInput.earlierRange && stepInput.range.lowest == 0);
    stepInput.range = m_wanted.value_or(stepInput.range == m_sourceRange ? m_robustRange
                                        : isShifted                      ? shifted
                                                                         : stepInput.range);
    return stepInput;
}

std::shared_ptr<const CountedHistogram> HistogramZoom::histogram() const {
    return m_fine ? m_fine : m_runs.outcome().report.histogram;
}

void HistogramZoom::count() {
    const Report& report = m_runs.outcome().report;
    const Range span = narrowed(report.selected).range;
    if (std::pair wanted(report.histogram, span); std::exchange(m_asked, wanted) == wanted)
        return;
    m_fine.reset();
    if (!report.histogram || !Histogram::isBinned(report.selected.shape.depth) || span == report.selected.range)
        return;
    m_runs.ask(EngineWorker::Slot::Zoom, [this, asked = m_asked](Evaluation& evaluation) {
        return [this, asked, fine = evaluation.histogramWithin(asked.second)] {
            if (asked != m_asked)
                return;
            m_fine = std::make_shared<const CountedHistogram>(CountedHistogram{fine});
            emit changed();
        };
    });
}

} // namespace umatscope
