#pragma once

#include "engine/api/include/umatscope/umatscope.h"
#include "engine/chain/Engine.h"

namespace umatscope {

/// An image of the library's caller, for the length of one call.
class CallerImage {
public:
    /// Throws unless it describes an image.
    explicit CallerImage(const UMatScopeImage* given);

    const Shape& shape() const { return m_shape; }
    bool isOnDevice() const { return m_given.pixels == nullptr; }
    bool isRegion() const { return m_given.isRegion != 0; }
    bool sharesBufferWith(const CallerImage& other) const {
        return isOnDevice() && m_given.buffer == other.m_given.buffer;
    }

    /// For an image on the host. It does not own the pixels.
    Image pixels() const {
        return {m_shape, {std::shared_ptr<void>(), static_cast<std::byte*>(m_given.pixels)}, m_given.step};
    }

    // These two are for an image on a device.
    /// The back end that works on its queue.
    DeviceBackend& backendIn(Engine& engine) const;
    UMat matOn(const DeviceBackend& backend) const;
    /// The image itself if that back end's operations can read and write it where it lies, or else null.
    std::shared_ptr<UMat> inPlaceOn(const DeviceBackend& backend) const;

    /// A copy on the host.
    Image copy(Engine& engine) const;
    /// Fills it from a plane of its shape. `home` is null unless the plane lies on a device.
    void fill(Engine& engine, Plane& plane, DeviceBackend* home) const;

private:
    UMatScopeImage m_given;
    Shape m_shape;
};

} // namespace umatscope
