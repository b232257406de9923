#pragma once

#include "engine/chain/Chain.h"

namespace umatscope {

/// The samples that a chain works on.
struct Source {
    Source() = default;
    /// Measures the range. `opened` is what the Original view shows, if that is not `samples`.
    Source(const Image& samples, const Image& opened = {})
        : image(samples), original(opened.empty() ? samples : opened),
          range(samples.depth() == Depth::U8 ? limits(Depth::U8) : finiteRange(samples)) {}

    Subject subject(const DeviceInfo& device = {}) const { return {image.shape(), range, device}; }

    /// It is uploaded only when it is not the previous request's.
    Image image;
    Image original;
    /// What sliders span and the view shows from black to white: 0 to 255 on u8, and the data's own range otherwise.
    Range range{0, 255};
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

    bool asksTheSame(const Request& other) const {
        return source.image.isSame(other.source.image) && chain == other.chain && device == other.device;
    }
};

} // namespace umatscope
