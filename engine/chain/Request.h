#pragma once

#include "engine/chain/Chain.h"
#include "engine/ops/edited/BufferView.h"

namespace umatscope {

/// The samples that a chain works on.
struct Source {
    Source() = default;
    /// Measures the range. `opened` is what the Original view shows, if that is not `samples`.
    Source(const Image& samples, const Image& opened = {})
        : image(samples), original(opened.empty() ? samples : opened),
          range(samples.depth() == Depth::U8 ? limits(Depth::U8) : finiteRange(samples)) {}

    Subject subject(const DeviceInfo& device = {}) const { return {image.shape(), range, device, capture}; }

    /// It is uploaded only when it is not the previous request's.
    Image image;
    Image original;
    /// What sliders span and the view shows from black to white: 0 to 255 on u8, and the data's own range otherwise.
    Range range{0, 255};
    /// Where `image` is what a captured launch left in one of its buffers. A user's kernel then replays that launch.
    std::shared_ptr<const Capture> capture;
    BufferView view;
};

/// What the result should be.
struct Reference {
    Image image;
    /// Empty for a result that the user has pinned.
    Path path;
    /// What the kernel of a pinned result took.
    std::optional<double> kernelMs;

    explicit operator bool() const { return !image.empty(); }
    bool operator==(const Reference& other) const { return image.isSame(other.image); }
};

/// Everything that one run depends on.
struct Request {
    Source source;
    Chain chain;
    /// See DeviceList::find.
    std::string device;
    /// Keep every step's output whatever the budget, for Evaluation::verify.
    bool keepsAll = false;
    std::stop_token stop;
    Reference reference;
    /// A step that must run even if its output is still there. A user's kernel there gives the median of several
    /// launches.
    std::optional<std::size_t> timedStep;
    /// A step whose output is to be shown in place of the result.
    std::optional<std::size_t> shownStep;

    bool asksTheSame(const Request& other) const {
        return source.image.isSame(other.source.image) && chain == other.chain && device == other.device;
    }
};

} // namespace umatscope
