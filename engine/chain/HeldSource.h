#pragma once

#include "engine/chain/Request.h"
#include "engine/devices/Backend.h"

namespace umatscope {

/// The plane itself if it has one channel.
std::shared_ptr<Plane> greyOf(const std::shared_ptr<Plane>& plane);

/// A source as planes of a back end.
class HeldSource {
public:
    /// `sent` is null, or else the plane of its stored pixels that is on its way to the device.
    HeldSource(const Source& source, const DeviceInfo& device, std::shared_ptr<Plane> sent);

    const Source& source() const { return m_source; }
    const Shape& shape() const { return m_source.image.shape(); }

    /// Until then, the plane of a video's frame holds its coded samples.
    void convertColours(Backend& backend, Recorder& recorder);

    const std::shared_ptr<Plane>& plane() const { return m_plane; }
    const std::shared_ptr<Plane>& original() const { return m_original; }
    /// The source in one channel. It is null until an operation has taken it as its other input.
    const std::shared_ptr<Plane>& grey() const { return m_grey; }
    /// What the operation takes of the source, beside the output of the step before it, or null.
    std::shared_ptr<Plane> otherInputOf(const Operation& operation);

    /// Says so if the device cannot compute with these samples exactly.
    const std::string& notice() const { return m_notice; }

    /// Takes over the other's plane of no-data if both have the same, as an area makes them, so that it is uploaded
    /// once.
    void shareNoDataWith(const HeldSource& other);

private:
    Source m_source;

    std::shared_ptr<Plane> m_plane;
    std::shared_ptr<Plane> m_original;
    std::shared_ptr<Plane> m_grey;
    std::string m_notice;
};

} // namespace umatscope
