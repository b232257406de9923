#pragma once

#include "engine/chain/Chain.h"
#include "engine/chain/Source.h"
#include "engine/ops/objects/Score.h"

namespace umatscope {

class Backend;

/// What the result should be.
struct Reference {
    enum class From : std::uint8_t { Host, File, Pinned, Capture, Truth };

    Image image;
    From from = From::File;
    /// Empty unless it comes from a file.
    Path path;
    /// The step that made a pinned result, with the values that it used. It is the rival in speed.
    std::optional<Step> step;
    /// Those of its file.
    int pages = 1;
    /// For a truth, whose mask `image` is. A result gets a score against it, and is not expected to equal it.
    std::shared_ptr<const Truth> truth;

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
    /// Nothing but the result is looked at, and the chain does not run again on these pixels.
    bool keepsOnlyResult = false;
    std::stop_token stop;
    Reference reference;
    /// The largest difference from the reference that counts as none. With 0, every bit must agree.
    double tolerance = 0;
    /// A step that must run even if its output is still there. A user's kernel then gives the median of several
    /// launches.
    std::optional<std::size_t> timedStep;
    /// A step whose output is to be shown in place of the result.
    std::optional<std::size_t> shownStep;
    /// What the chain's method has chosen from more than this image.
    std::optional<Chosen> chosen;
    /// A method that finds too few values to choose among selects nothing, with a notice, as one page of a stack needs.
    bool mayBeBlank = false;
    /// The built-in threshold is launched as OpenCV would launch its own, whatever the chain's launch settings.
    bool asOpenCv = false;

    /// A method's answer reaches the threshold as a plain argument, at the cost of one more wait. The threshold then
    /// has one program whatever sets thresh, and a single run compiles two programs less.
    bool choosesOnHost = false;
    /// In place of `device`, for a source that lies there.
    Backend* backend = nullptr;

    bool launchesAsOpenCv() const { return asOpenCv && chain.selector().operation == &thresholdOperation(); }
    bool asksTheSame(const Request& other) const {
        return source.isSame(other.source) && chain == other.chain && device == other.device;
    }
};

} // namespace umatscope
