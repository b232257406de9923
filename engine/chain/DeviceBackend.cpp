#include "engine/chain/DeviceBackend.h"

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
    : m_device(handle, recorder, treatAs), m_cache(cache), m_showsResults(drawsOnDevice(m_device)), m_images(m_device),
      m_frames(m_device), m_edited(cache, m_device) {}

void DeviceBackend::bringIn(const Step& step, Plane& plane) {
    if (step.operation->inHelper == nullptr)
        plane.onDevice(m_images);
}

Plane DeviceBackend::run(const StepCall& call) {
    const auto& [operation, values] = call.step;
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
    std::shared_ptr<UMat> dst = m_images.lease(src.shape());
    if (spoils)
        check(m_device.queue().enqueueFillBuffer(dst->buffer(), cl_uint{0xa5a5a5a5}, 0,
                                                 dst->step() * dst->shape().height),
              "fill the result");
    operation->onDevice({m_cache, m_states, src, *dst, values, call.request.stop});
    return {std::move(dst), m_images};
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

Image DeviceBackend::draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) {
    PerPicture<const UMat*> pictures{};
    for (const Picture picture : picturesOf(scene))
        pictures[picture] = &planes[picture]->onDevice(m_images);
    const std::shared_ptr<UMat> frame = m_frames.lease(geometry.shape());
    m_states.get<DeviceFrame>().render(m_cache, scene, geometry, pictures, *frame);
    return m_frames.toHost(frame);
}

void DeviceBackend::releaseIdle() {
    m_images.release();
    m_frames.release();
}

void DeviceBackend::release() {
    releaseIdle();
    m_states = {};
}

} // namespace umatscope
