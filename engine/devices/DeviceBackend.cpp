#include "engine/devices/DeviceBackend.h"

#include "engine/base/Memory.h"
#include "engine/base/ScopeExit.h"
#include "engine/ocl/Status.h"
#include "engine/ops/frame/DeviceFrame.h"
#include "engine/ops/histogram/DeviceHistogram.h"
#include "engine/ops/mask/DeviceMask.h"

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

DeviceBackend::DeviceBackend(Device opened, ProgramCache& cache)
    : m_device(std::move(opened)), m_showsResults(drawsOnDevice(m_device)), m_frames(m_device),
      m_resources(m_device, cache) {}

// The helper takes its pixels from the host, so an upload would serve no untrusted step.
void DeviceBackend::bringIn(const Step& step, Plane& plane) {
    if (!step.operation->isUntrusted && !plane.isPacked())
        m_resources.matOf(plane);
}

void DeviceBackend::sendAhead(const Step& step, Plane& plane) {
    if (!step.operation->isUntrusted)
        plane.sendAhead(m_arrivals);
}

Image DeviceBackend::blankForUpload(const Shape& shape) {
    const std::size_t step = UMat::stepFor(shape);
    return pinsMemory() ? m_arrivals.pinned(shape) : Image(shape, allocatePages(step * shape.height), step).pinned();
}

void DeviceBackend::keepHelperFor(const std::vector<Step>& steps) {
    if (std::ranges::none_of(steps, &Operation::isUntrusted, &Step::operation))
        m_resources.helper.reset();
}

StepResult DeviceBackend::run(const StepCall& call) {
    m_resources.spoilsOutputs = std::exchange(m_spoilsNextOutput, false);
    const ScopeExit endSpoiling([this] { m_resources.spoilsOutputs = false; });
    StepResult result;
    call.step.operation->onDevice({call, m_resources, result});
    if (result.plane && !call.mayStayPacked)
        result.plane->unpack();
    return result;
}

StepResult DeviceBackend::queueChoice(const StepCall& call) {
    return call.step.operation->onDevice != nullptr ? run(call) : StepResult();
}

DeviceSamples DeviceBackend::samplesOf(Plane& plane, const Rect& region) {
    return {m_resources.matOf(plane).view(region),
            plane.noDataMask ? std::optional(m_resources.matOf(*plane.noDataMask).view(region)) : std::nullopt};
}

Histogram DeviceBackend::histogram(Plane& plane, const Rect& region) {
    return m_resources.states.get<DeviceHistogram>().count(m_resources.cache, samplesOf(plane, region));
}

Range DeviceBackend::rangeOf(Plane& plane) {
    return m_resources.states.get<DeviceHistogram>().range(
        m_resources.cache, samplesOf(plane, {0, 0, plane.shape().width, plane.shape().height}));
}

SplitSums DeviceBackend::splitSums(Plane& plane, const Rect& region, const SplitRule& rule) {
    return m_resources.states.get<DeviceHistogram>().splitSums(m_resources.cache, samplesOf(plane, region), rule);
}

std::size_t DeviceBackend::countAbove(Plane& plane, double thresh) {
    return m_resources.states.get<DeviceHistogram>().countAbove(
        m_resources.cache, samplesOf(plane, {0, 0, plane.shape().width, plane.shape().height}), thresh);
}

std::optional<std::size_t> DeviceBackend::countPacked(const Plane& mask) {
    return mask.nonZero ? std::optional(countBits(m_resources, *mask.nonZero)) : std::nullopt;
}

Image DeviceBackend::draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) {
    PerPicture<const UMat*> pictures{};
    for (const Picture picture : picturesOf(scene))
        pictures[picture] = &m_resources.matOf(*planes[picture]);
    // Thumbnails have buffers of their own, so that those of the picture stay as they are.
    struct DeviceThumbnail : DeviceFrame {};
    MatPool& pool = geometry.isSampled ? m_thumbnails : m_frames;
    DeviceFrame& renderer =
        geometry.isSampled ? m_resources.states.get<DeviceThumbnail>() : m_resources.states.get<DeviceFrame>();
    const std::shared_ptr<UMat> frame = pool.lease(geometry.shape());
    renderer.render(m_resources.cache, scene, geometry, pictures, *frame);
    return pool.toHost(frame);
}

void DeviceBackend::releaseIdle() {
    m_frames.release();
    m_arrivals.release();
    m_resources.releaseIdle();
}

void DeviceBackend::release() {
    m_resources.states = {};
    releaseIdle();
}

} // namespace umatscope
