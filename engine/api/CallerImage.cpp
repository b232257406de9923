#include "engine/api/CallerImage.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

namespace umatscope {

CallerImage::CallerImage(const UMatScopeImage* given) : m_given(given != nullptr ? *given : UMatScopeImage{}) {
    if (m_given.width < 1 || m_given.height < 1 || (m_given.pixels == nullptr && m_given.buffer == nullptr))
        throw Error("the image is empty");
    if (m_given.depth < 0 || m_given.depth >= std::ssize(allDepths))
        throw Error(
            fmt::format("the image has OpenCV's depth {}, and the depths here go from CV_8U to CV_64F", m_given.depth));
    if (m_given.channels < 1 || m_given.channels > 4)
        throw Error(fmt::format("the image has {} channels, and can have 1 to 4", m_given.channels));
    m_shape = {m_given.width, m_given.height, m_given.channels, allDepths.at(m_given.depth)};
    if (m_shape.height == 1)
        m_given.step = std::max(m_given.step, m_shape.rowBytes());
    if (m_given.step < m_shape.rowBytes())
        throw Error("the image's step is shorter than its rows");
    if ((m_given.step | m_given.offset | std::bit_cast<std::uintptr_t>(m_given.pixels)) % sampleBytes(m_shape.depth) !=
        0)
        throw Error("the image's samples are not aligned");
    if (isOnDevice() && m_given.queue == nullptr)
        throw Error("the image has an OpenCL buffer, but no queue");
}

DeviceBackend& CallerImage::backendIn(Engine& engine) const {
    return engine.devices.adopt(cl::CommandQueue(static_cast<cl_command_queue>(m_given.queue), true));
}

UMat CallerImage::matOn(const DeviceBackend& backend) const {
    return UMat::borrowed(backend.device(), m_shape, cl::Buffer(static_cast<cl_mem>(m_given.buffer), true),
                          m_given.step, m_given.offset);
}

std::shared_ptr<UMat> CallerImage::inPlaceOn(const DeviceBackend& backend) const {
    if (!isOnDevice())
        return nullptr;
    auto mat = std::make_shared<UMat>(matOn(backend));
    // A buffer over the host's memory need not be aligned for vectors.
    return mat->isLikeLease() && mat->buffer().getInfo<CL_MEM_HOST_PTR>() == nullptr ? mat : nullptr;
}

Image CallerImage::copy(Engine& engine) const {
    if (isOnDevice())
        return matOn(backendIn(engine)).download();
    Image copied(m_shape);
    copyPixels(pixels(), copied);
    return copied;
}

void CallerImage::fill(Engine& engine, Plane& plane, DeviceBackend* home) const {
    if (const Shape& made = plane.shape(); made != m_shape)
        throw Error(fmt::format("the result needs an image of {} x {} pixels with {} of {}", made.width, made.height,
                                counted(made.channels, "channel"), name(made.depth)));
    const bool isAtHome = home != nullptr && plane.isOnDevice();
    if (!isOnDevice()) {
        Image image = pixels();
        if (isAtHome && !plane.isOnHost())
            home->resources().matOf(plane).download(image);
        else
            copyPixels(plane.onHost(), image);
        return;
    }
    DeviceBackend& backend = backendIn(engine);
    UMat mat = matOn(backend);
    if (isAtHome && home == &backend)
        home->resources().matOf(plane).copyTo(mat);
    else
        mat.upload(plane.download());
}

} // namespace umatscope
