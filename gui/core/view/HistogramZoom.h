#pragma once

#include "gui/core/worker/Runs.h"

namespace umatscope {

/// The values that the selection's histogram and its slider span.
class HistogramZoom : public QObject {
    Q_OBJECT

public:
    explicit HistogramZoom(Runs& runs);

    void setSource(const Source& source);
    /// Goes back to the robust range.
    void forget() { m_wanted.reset(); }
    /// Nothing does the same, and tells everyone.
    void set(std::optional<Range> span);
    /// `factor` is the share of the span that is left. The value `around` stays where it is.
    void zoom(const StepInput& stepInput, double around, double factor);

    bool isZoomed() const { return m_wanted.has_value(); }
    /// `stepInput` with the span as its range.
    StepInput narrowed(StepInput stepInput) const;
    /// The run's, or one with all its bins over the span. It can be null.
    std::shared_ptr<const CountedHistogram> histogram() const;

signals:
    void changed();

private:
    void count();

    Runs& m_runs;
    Range m_sourceRange;
    Range m_robustRange;
    std::optional<Range> m_wanted;
    /// What `m_fine` is, or is being, counted for.
    std::pair<std::shared_ptr<const CountedHistogram>, Range> m_asked;
    std::shared_ptr<const CountedHistogram> m_fine;
};

} // namespace umatscope
