#include "engine/devices/DeviceBackend.h"

#include "engine/ocl/Status.h"
#include "engine/ops/frame/DeviceFrame.h"
#include "engine/ops/histogram/DeviceHistogram.h"

#include <cstdlib>
#include <utility>

namespace umatscope {
namespace {

/// A CPU device's result is mapped for nothing, and the host's renderer then beats the kernel.
bool drawsOnDevice(const Device& device) {
    const char* wanted = std::getenv("UMATSCOPE_FRAMES");
    return wanted != nullptr && *wanted != '\0' ? std::string_view(wanted) == "device" : !device.sharesHostMemory();
}

} // namespace

DeviceBackend::DeviceBackend(const cl::Device& handle, Recorder& recorder, ProgramCache& cache,
                             std::optional<DeviceKind> treatAs)
    : m_device(handle, recorder, treatAs), m_cache(cache), m_showsResults(drawsOnDevice(m_device)), m_frames(m_device) {
}

MatPool& DeviceBackend::poolFor(const Shape& shape) {
    return m_pools.try_emplace({shape.channels, shape.depth}, m_device).first->second;
}

void DeviceBackend::bringIn(const Step& step, Plane& plane) {
    if (!step.operation->runsApart())
        matOf(plane);
}

void DeviceBackend::sendAhead(Plane& plane) {
    plane.sendAhead(m_arrivals);
}

Image DeviceBackend::blankForUpload(const Shape& shape) {
    return m_device.sharesHostMemory() ? Image(shape) : m_arrivals.pinned(shape);
}

ApartRunner& DeviceBackend::runnerFor(const Operation& operation) {
    if (!m_runner)
        m_runner = operation.makeRunner(m_cache, m_device);
    return *m_runner;
}

Made DeviceBackend::run(const StepCall& call) {
    const auto& [operation, values, isOn] = call.step;
    const bool spoils = std::exchange(m_spoilsNextOutput, false);
    Made made;
    if (operation->runsApart()) {
        made.plane =
            std::make_shared<Plane>(runnerFor(*operation)
                                        .run({call.step, call.subject, call.input.onHost(), call.input.serial(),
                                              call.slot, call.wantsMedian, call.stop, call.tolerance, call.previous},
                                             made.found));
        return made;
    }

    const UMat& src = matOf(call.input);
    const UMat* other = call.other != nullptr ? &matOf(*call.other) : nullptr;
    const Content result = call.step.gives(call.subject);
    const bool givesTable = result.kind == DataKind::Table;
    const std::shared_ptr<UMat> dst =
        givesTable ? std::make_shared<UMat>(m_device) : poolFor(result.shape).lease(result.shape);
    if (spoils)
        check(m_device.queue().enqueueFillBuffer(dst->buffer(), cl_uint{0xa5a5a5a5}, 0,
                                                 dst->step() * dst->shape().height),
              "fill the result");
    Table table;
    operation->onDevice({m_cache, m_states, src, *dst, values, call.stop, call.subject.maskValue, other,
                         call.input.serial(), &table, call.measurand, &made.found.distribution});
    if (givesTable)
        made.found.table = std::make_shared<const Table>(std::move(table));
    else
        made.plane = std::make_shared<Plane>(dst, poolFor(result.shape));
    return made;
}

DeviceSamples DeviceBackend::samplesOf(Plane& plane, const Rect& region) {
    return {matOf(plane).view(region), plane.gaps ? std::optional(matOf(*plane.gaps).view(region)) : std::nullopt};
}

Histogram DeviceBackend::histogram(Plane& plane, const Rect& region) {
    return m_states.get<DeviceHistogram>().count(m_cache, samplesOf(plane, region));
}

SplitSums DeviceBackend::splitSums(Plane& plane, const Rect& region, const SplitRule& rule) {
    return m_states.get<DeviceHistogram>().splitSums(m_cache, samplesOf(plane, region), rule);
}

std::size_t DeviceBackend::countAbove(Plane& plane, double thresh) {
    return m_states.get<DeviceHistogram>().countAbove(
        m_cache, samplesOf(plane, {0, 0, plane.shape().width, plane.shape().height}), thresh);
}

Image DeviceBackend::draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) {
    PerPicture<const UMat*> pictures{};
    for (const Picture picture : picturesOf(scene))
        pictures[picture] = &matOf(*planes[picture]);
    // Thumbnails have buffers of their own, so that those of the picture stay as they are.
    struct DeviceThumbnail : DeviceFrame {};
    MatPool& pool = geometry.isSampled ? m_thumbnails : m_frames;
    DeviceFrame& renderer = geometry.isSampled ? m_states.get<DeviceThumbnail>() : m_states.get<DeviceFrame>();
    const std::shared_ptr<UMat> frame = pool.lease(geometry.shape());
    renderer.render(m_cache, scene, geometry, pictures, *frame);
    return pool.toHost(frame);
}

void DeviceBackend::releaseIdle() {
    m_frames.release();
    m_arrivals.release();
    for (auto& [form, pool] : m_pools)
        pool.release();
}

void DeviceBackend::release() {
    releaseIdle();
    m_states = {};
}

} // namespace umatscope
