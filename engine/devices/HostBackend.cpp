#include "engine/devices/HostBackend.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/ops/frame/HostFrame.h"
#include "engine/ops/nodata/NoDataMask.h"
#include "engine/ops/threshold/HostThreshold.h"

namespace umatscope {

std::uint64_t HostBackend::budget() const {
    return availableMemory() / 2;
}

StepResult HostBackend::run(const StepCall& call) {
    const Operation& operation = *call.step.operation;
    Table table;
    StepResult made;
    const HostCall inputs{call.input.onHost(),
                          call.step.values,
                          call.stop,
                          call.other != nullptr ? call.other->onHost() : Image(),
                          call.stepInput.maskValue,
                          &table,
                          call.measurand,
                          &made.found.distribution};
    const Timed timed(m_recorder, Event::Kind::HostVersion, operation.name);
    if (const Image image = operation.onHost(inputs); image.empty())
        made.found.table = std::make_shared<const Table>(std::move(table));
    else
        made.plane = std::make_shared<Plane>(image);
    return made;
}

Histogram HostBackend::histogram(Plane& plane, const Rect& region) {
    const Image pixels = plane.onHost().view(region);
    const Timed timed(m_recorder, Event::Kind::HostVersion, "histogram");
    return plane.noDataMask ? plane.validSamplesIn(region).histogram() : hostHistogram(pixels);
}

SplitSums HostBackend::splitSums(Plane& plane, const Rect& region, const SplitRule& rule) {
    const Image pixels = plane.onHost().view(region);
    const Timed timed(m_recorder, Event::Kind::HostVersion, "split_sums");
    // A no-data pixel must also part the floats on its two sides, whose difference is no step of the data.
    if (plane.noDataMask && isFloat(pixels.depth()))
        return hostSplitSums(hostStamp(pixels, plane.noDataOnHost().view(region), NAN, pixels.depth()), rule);
    return plane.noDataMask ? plane.validSamplesIn(region).splitBy(rule) : hostSplitSums(pixels, rule);
}

std::size_t HostBackend::countAbove(Plane& plane, double thresh) {
    const std::vector<Image> pieces = validSamples(plane.onHost(), plane.noDataOnHost());
    std::atomic<std::size_t> above = 0;
    inParallel(pieces.size(), [&](std::size_t piece, std::size_t /*worker*/) {
        above += umatscope::countAbove(pieces[piece], thresh);
    });
    return above;
}

Image HostBackend::draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) {
    constexpr int mostRows = 4;
    PerPicture<Image> pictures;
    for (const Picture picture : picturesOf(scene))
        pictures[picture] = planes[picture]->onHost();
    return hostFrame(scene, geometry, pictures, mostRows);
}

} // namespace umatscope
