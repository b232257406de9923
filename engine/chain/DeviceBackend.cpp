#include "engine/chain/DeviceBackend.h"

#include "engine/ocl/Status.h"
#include "engine/ops/frame/DeviceFrame.h"
#include "engine/ops/histogram/DeviceHistogram.h"
#include "engine/ops/objects/DeviceObjects.h"

#include "engine/ops/gaps/Gaps.h"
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
    : m_device(handle, recorder, treatAs), m_cache(cache), m_showsResults(drawsOnDevice(m_device)), m_images(m_device),
      m_frames(m_device), m_merged(m_device), m_paintings(m_device), m_tables(m_device), m_edited(cache, m_device) {}

void DeviceBackend::bringIn(const Step& step, Plane& plane) {
    if (step.operation->inHelper == nullptr)
        plane.onDevice(m_images);
}

Plane DeviceBackend::run(const StepCall& call) {
    const auto& [operation, values, isOn] = call.step;
    const bool spoils = std::exchange(m_spoils, false);
    if (operation->inHelper != nullptr) {
        EditedRunner::Result result = m_edited.run(
            {operation->inHelper(values, call.subject), values.number("time-limit"), call.index, call.input.serial(),
             call.input.onHost(), call.subject.capture, call.request.source.view, call.request.timedStep == call.index},
            call.request.stop);
        call.report.notices = std::move(result.notices);
        call.report.own = std::make_shared<const OwnRun>(std::move(result.run));
        return Plane(result.picture);
    }

    const UMat& src = call.input.onDevice(m_images);
    Shape shape = src.shape();
    shape.channels = operation->mergesChannels ? 1 : shape.channels;
    // A pool keeps idle buffers of one shape only.
    MatPool& pool = shape == src.shape() ? m_images : m_merged;
    std::shared_ptr<UMat> dst = pool.lease(shape);
    if (spoils)
        check(m_device.queue().enqueueFillBuffer(dst->buffer(), cl_uint{0xa5a5a5a5}, 0,
                                                 dst->step() * dst->shape().height),
              "fill the result");
    const UMat* gaps =
        call.input.gaps && operation->stage == Stage::Clean ? &call.input.gaps->onDevice(m_merged) : nullptr;
    operation->onDevice({m_cache, m_states, src, *dst, values, call.request.stop, call.maskValue, gaps});
    return {std::move(dst), pool};
}

Plane DeviceBackend::stamp(Plane& plane, Plane& gaps, double value, Depth depth) {
    Shape shape = plane.shape();
    shape.depth = depth;
    MatPool& pool = shape == plane.shape() ? m_images : m_merged;
    std::shared_ptr<UMat> dst = pool.lease(shape);
    deviceStamp(m_cache, plane.onDevice(m_images), gaps.onDevice(m_merged), value, *dst);
    return {std::move(dst), pool};
}

Histogram DeviceBackend::histogram(Plane& plane, const Rect& region) {
    return m_states.get<DeviceHistogram>().count(m_cache, plane.onDevice(m_images).view(region));
}

SplitSums DeviceBackend::splitSums(Plane& plane, const Rect& region, const SplitRule& rule) {
    return m_states.get<DeviceHistogram>().splitSums(m_cache, plane.onDevice(m_images).view(region), rule);
}

std::size_t DeviceBackend::countAbove(Plane& plane, double thresh) {
    return m_states.get<DeviceHistogram>().countAbove(m_cache, plane.onDevice(m_images), thresh);
}

const DeviceLabels& DeviceBackend::labelsOf(Plane& mask, Connectivity connectivity) {
    auto& labels = m_states.get<DeviceLabels>();
    if (!labels.areOf(mask.serial(), connectivity))
        labels.label(m_cache, mask.onDevice(m_images), {}, connectivity, mask.serial());
    return labels;
}

ObjectTable DeviceBackend::measure(Plane& mask, Connectivity connectivity, Plane& grey) {
    auto& labels = m_states.get<DeviceLabels>();
    labels.label(m_cache, mask.onDevice(m_images), {}, connectivity, mask.serial());
    return m_states.get<DeviceObjects>().measure(m_cache, labels, grey.onDevice(m_merged), m_tables);
}

Plane DeviceBackend::paintObjects(Plane& mask, Connectivity connectivity, Plane& grey, const ObjectStyle& style) {
    std::shared_ptr<UMat> painting = m_paintings.lease({mask.shape().width, mask.shape().height, 3});
    m_states.get<DeviceObjects>().paint(m_cache, labelsOf(mask, connectivity), grey.onDevice(m_merged), style,
                                        *painting);
    return {std::move(painting), m_paintings};
}

std::size_t DeviceBackend::objectAt(Plane& mask, Connectivity connectivity, int x, int y) {
    return labelsOf(mask, connectivity).idAt(m_device, x, y);
}

Image DeviceBackend::draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) {
    PerPicture<const UMat*> pictures{};
    for (const Picture picture : picturesOf(scene))
        pictures[picture] = &planes[picture]->onDevice(m_images);
    const std::shared_ptr<UMat> frame = m_frames.lease(geometry.shape());
    m_states.get<DeviceFrame>().render(m_cache, scene, geometry, pictures, *frame);
    return m_frames.toHost(frame);
}

void DeviceBackend::releaseIdle() {
    for (MatPool* pool : {&m_images, &m_frames, &m_merged, &m_paintings, &m_tables})
        pool->release();
}

void DeviceBackend::release() {
    releaseIdle();
    m_states = {};
}

} // namespace umatscope
