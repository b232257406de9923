#pragma once

#include "engine/image/Image.h"
#include "engine/image/Yuv.h"
#include "engine/ops/Measurand.h"
#include "engine/ops/Parameter.h"

namespace umatscope {

class Plane;

/// The pixels of an image that hold no data.
struct NoData {
    /// See ops/nodata. Empty if there are none.
    Image mask;
    /// What they hold in a result that is no mask.
    double value = 0;
    /// Of the no-data pixels. Source counts them.
    std::size_t count = 0;

    explicit operator bool() const { return !mask.empty(); }
};

/// The samples that a chain works on.
struct Source {
    Source() = default;
    /// Measures the ranges. `opened` is what the Original view shows, if that is not `samples`.
    Source(const Image& samples, const Image& opened = {}, NoData without = {});

    /// For a channel that is made on the device. `image` then has only a shape.
    Source(const Yuv& frame, Channel channel)
        : image({frame.shape.width, frame.shape.height}, nullptr, 0), original(image), coded(frame),
          codedChannel(channel) {}

    /// For samples that lie on a device, with their range. `image` then has only a shape.
    Source(std::shared_ptr<Plane> samples, const Range& whole, NoData without);

    /// What has to be uploaded.
    const Image& stored() const { return coded ? coded.planes : image; }
    StepInput stepInput(const DeviceInfo& device = {}) const {
        return {{.shape = image.shape(),
                 .range = range,
                 .earlierRange = previous ? std::optional(previous->range) : std::nullopt},
                device,
                capture,
                view,
                coloursOfGrey(),
                previous ? previous->coloursOfGrey() : Image()};
    }
    /// Empty unless the samples are the grey of a colour image.
    Image coloursOfGrey() const { return original.channels() >= 3 && image.channels() == 1 ? original : Image(); }
    /// Whatever the pages before the two.
    bool isSameFrame(const Source& other) const {
        return stored().isSame(other.stored()) && resident == other.resident && codedChannel == other.codedChannel &&
               noData.mask.isSame(other.noData.mask) && measurand.channels == other.measurand.channels &&
               measurand.pixelSize == other.measurand.pixelSize;
    }
    bool isSame(const Source& other) const {
        return isSameFrame(other) &&
               (previous && other.previous ? previous->isSame(*other.previous) : previous == other.previous);
    }

    /// It is uploaded only when it is not the previous request's.
    Image image;
    Image original;
    /// The colour image that the samples come from. It is empty if they come from none.
    Image colours;
    NoData noData;
    /// The samples, if they lie only on a device.
    std::shared_ptr<Plane> resident;
    Yuv coded;
    Channel codedChannel = Channel::Grey;
    /// The page before with its own no-data pixels and measurand, for a chain that looks back. It is null on the first.
    std::shared_ptr<const Source> previous;
    Measurand measurand;
    /// What defaults follow: 0 to 255 on u8, and the data's own range otherwise.
    Range range{0, 255};
    /// The same without far outliers, which is what the view shows from black to white at first.
    Range robustRange{0, 255};
    /// Where `image` is what a captured launch left in one of its buffers. A user's kernel then replays that launch.
    std::shared_ptr<const Capture> capture;
    std::shared_ptr<const BufferView> view;
};

} // namespace umatscope
