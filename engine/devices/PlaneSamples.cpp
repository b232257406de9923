#include "engine/devices/PlaneSamples.h"
#include "engine/ops/nodata/NoDataMask.h"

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
    if (!m_near || !m_near->covers(rule.split))
        return m_backend.splitSums(m_plane, m_region, rule);
    if (!m_firstNear)
        m_firstNear.emplace(rule.split, m_backend.splitSums(m_plane, m_region, rule));
    return m_near->moved(m_firstNear->second, m_firstNear->first, rule.split);
}

/// A GPU makes all the passes sooner than the host could sort the samples.
void PlaneSamples::expectSplitsWithin(const Range& range) {
    if (m_backend.info().kind != DeviceKind::Cpu || sampleBytes(m_plane.shape().depth) != 4)
        return;
    const Image noDataMask = m_plane.noDataOnHost();
    m_firstNear.reset();
    m_near.emplace(
        validSamples(m_plane.onHost().view(m_region), noDataMask.empty() ? Image() : noDataMask.view(m_region)), range);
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
