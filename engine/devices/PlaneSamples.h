#pragma once

#include "engine/base/StopCheck.h"
#include "engine/devices/Backend.h"
#include "engine/ops/histogram/NearSplits.h"
#include "engine/ops/histogram/PieceSamples.h"
#include "engine/ops/histogram/Samples.h"

namespace umatscope {

/// A plane's samples within the region that a step's values give, as a back end sees them.
class PlaneSamples final : public Samples {
public:
    PlaneSamples(Backend& backend, Recorder& recorder, Plane& plane, const Values& values,
                 const std::stop_token& stop = {});

    /// Counted once for each plane and region.
    const std::shared_ptr<const CountedHistogram>& counted();
    const Histogram& histogram() override { return counted()->histogram; }

    SplitSums splitAt(double value) override;
    void expectSplitsWithin(const Range& range) override;

    bool isCounted() const { return m_plane.histogram && m_plane.histogramRegion == m_region; }

    const Rect& region() const { return m_region; }

private:
    Backend& m_backend;
    Recorder& m_recorder;
    Plane& m_plane;
    Rect m_region;
    StopCheck m_check;
    std::optional<NearSplits> m_near;
    /// The first split that `m_near` covers, with its sums.
    std::optional<std::pair<double, SplitSums>> m_firstNear;
};

} // namespace umatscope
