#pragma once

#include "engine/chain/Request.h"
#include "engine/devices/Backend.h"

#include <deque>

namespace umatscope {

/// The source of the latest run as planes of a back end, and the sources that were sent ahead of their runs.
class HeldSource {
public:
    bool holds(const Source& source) const {
        return m_source.isSame(source) && m_source.original.isSame(source.original);
    }
    const Shape& shape() const { return m_source.image.shape(); }

    /// Takes the plane that was sent ahead for it, if there is one.
    void take(const Source& source, const DeviceInfo& device);
    void sendAhead(const Source& source, Backend& backend);
    void forgetSentAhead() { m_sentAhead.clear(); }

    /// Until then, the plane of a video's frame holds its coded samples.
    void convertColours(Backend& backend, Recorder& recorder);

    const std::shared_ptr<Plane>& plane() const { return m_plane; }
    const std::shared_ptr<Plane>& original() const { return m_original; }
    /// The source in one channel. It is null until an operation has taken it as its other input.
    const std::shared_ptr<Plane>& grey() const { return m_grey; }
    /// What the operation takes beside the output of the step before it, or null.
    Plane* otherInputOf(const Operation& operation);

    /// Says so if the device cannot compute with these samples exactly.
    const std::string& notice() const { return m_notice; }

private:
    Source m_source;
    /// In the order of their runs.
    std::deque<std::shared_ptr<Plane>> m_sentAhead;
    std::shared_ptr<Plane> m_plane;
    std::shared_ptr<Plane> m_original;
    std::shared_ptr<Plane> m_grey;
    std::string m_notice;
};

} // namespace umatscope
