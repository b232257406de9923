#include "engine/chain/HostBackend.h"

#include "engine/base/Memory.h"
#include "engine/ops/frame/HostFrame.h"
#include "engine/ops/gaps/Gaps.h"
#include "engine/ops/objects/HostObjects.h"
#include "engine/ops/threshold/HostThreshold.h"

namespace umatscope {

std::uint64_t HostBackend::budget() const {
    return availableMemory() / 2;
}

Plane HostBackend::run(const StepCall& call) {
    const Image& src = call.input.onHost();
    const Timed timed(m_recorder, Event::Kind::HostVersion, call.step.operation->name);
    return Plane(call.step.operation->onHost({src, call.step.values, call.request.stop, call.input.gapsOnHost()}));
}

Plane HostBackend::stamp(Plane& plane, Plane& gaps, double value, Depth depth) {
    const Timed timed(m_recorder, Event::Kind::HostVersion, "gaps");
    return Plane(hostStamp(plane.onHost(), gaps.onHost(), value, depth));
}

Histogram HostBackend::histogram(Plane& plane, const Rect& region) {
    const Image pixels = plane.onHost().view(region);
    const Timed timed(m_recorder, Event::Kind::HostVersion, "histogram");
    return hostHistogram(pixels);
}

SplitSums HostBackend::splitSums(Plane& plane, const Rect& region, const SplitRule& rule) {
    const Image pixels = plane.onHost().view(region);
    const Timed timed(m_recorder, Event::Kind::HostVersion, "split_sums");
    return hostSplitSums(pixels, rule);
}

std::size_t HostBackend::countAbove(Plane& plane, double thresh) {
    return umatscope::countAbove(plane.onHost(), thresh);
}

ObjectTable HostBackend::measure(Plane& mask, Connectivity connectivity, Plane& grey) {
    const Timed timed(m_recorder, Event::Kind::HostVersion, "objects");
    return hostMeasure(HostLabels::ofMask(mask.onHost(), connectivity), grey.onHost());
}

Plane HostBackend::paintObjects(Plane& mask, Connectivity connectivity, Plane& grey, const ObjectStyle& style) {
    return Plane(hostPaint(HostLabels::ofMask(mask.onHost(), connectivity), grey.onHost(), style));
}

std::size_t HostBackend::objectAt(Plane& mask, Connectivity connectivity, int x, int y) {
    return HostLabels::ofMask(mask.onHost(), connectivity).at(x, y);
}

Image HostBackend::draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) {
    constexpr int mostRows = 4;
    PerPicture<Image> pictures;
    for (const Picture picture : picturesOf(scene))
        pictures[picture] = planes[picture]->onHost();
    return hostFrame(scene, geometry, pictures, mostRows);
}

} // namespace umatscope
