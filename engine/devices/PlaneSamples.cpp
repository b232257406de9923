#include "engine/devices/PlaneSamples.h"

namespace umatscope {

PlaneSamples::PlaneSamples(Backend& backend, Recorder& recorder, Plane& plane, const Values& values,
                           const std::stop_token& stop)
    : m_backend(backend), m_recorder(recorder), m_plane(plane),
      m_region(values.find(key::region).value_or(Rect{0, 0, plane.shape().width, plane.shape().height})),
      m_check(stop) {}

SplitSums PlaneSamples::splitAt(double value) {
    m_check.throwIfStopped();
    const Range& range = histogram().range;
    const SplitRule rule{m_plane.shape().depth, range, std::clamp(value, range.lowest, range.highest)};
    return m_backend.splitSums(m_plane, m_region, rule);
}

const std::shared_ptr<const CountedHistogram>& PlaneSamples::counted() {
    if (!isCounted()) {
        const std::size_t mark = m_recorder.mark();
        Histogram histogram = m_backend.histogram(m_plane, m_region);
        m_plane.histogram = std::make_shared<const CountedHistogram>(
            CountedHistogram{std::move(histogram), kernelsOf(m_recorder.since(mark))});
        m_plane.histogramRegion = m_region;
    }
    return m_plane.histogram;
}

} // namespace umatscope
