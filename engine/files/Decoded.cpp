#include "engine/files/Decoded.h"

#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/image/Channel.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <climits>

namespace umatscope {

namespace {

thread_local std::uint64_t cap = UINT64_MAX;

} // namespace

DecodingCap::DecodingCap(std::uint64_t bytes) {
    cap = bytes;
}

DecodingCap::~DecodingCap() {
    cap = UINT64_MAX;
}

Shape checkedShape(std::uint64_t width, std::uint64_t height, int channels, Depth depth) {
    constexpr std::uint64_t maxPixels = 1ULL << 32;
    if (height != 0 && width > maxPixels / height)
        throw Error(fmt::format("too large: {} x {} is past the limit of 2^32 pixels", width, height));
    if (width > INT_MAX || height > INT_MAX)
        throw Error(fmt::format("too large: {} x {} is past the limit of 2^31 - 1 pixels a side", width, height));
    const Shape shape{static_cast<int>(width), static_cast<int>(height), channels, depth};
    shape.validate();

    // Beside the decoded pixels, one channel needs room on the device, in the view and in the next result.
    const std::uint64_t needed = shape.bytes() + 3 * shape.bytes() / channels;
    constexpr std::uint64_t notWorthAsking = 1 << 20;
    if (const std::uint64_t available = needed < notWorthAsking ? needed : std::min(cap, availableMemory());
        needed > available) {
        throw Error(fmt::format("too large: {} x {} is past the limit of the free memory ({} needed, {} free)", width,
                                height, byteText(needed), byteText(available)));
    }
    return shape;
}

void Decoded::narrowTo(std::string_view wanted) {
    if (wanted.empty() || channel > 0)
        return;
    channel = findChannel(channelNames, wanted);
    if (channel <= 3 && image.channels() >= 3 && image.depth() == Depth::U8)
        colours = image;
    image = oneChannel(image, channel - 1);
}

void Decoded::placeInTime(int frame, int frames, double time, double interval) {
    filePage = frame;
    pages = frames;
    seconds = time;
    axes = StackAxes{.frames = frames};
    metadata.steps.frames = Quantity::of(interval, "sec");
}

void requirePage(int page, int pages) {
    if (page < 1 || page > pages)
        throw Error(fmt::format("there is no page {}: the file has {} page{}", page, pages, pages == 1 ? "" : "s"));
}

int findChannel(std::span<const std::string> names, std::string_view wanted) {
    const bool isNumber = wanted.find_first_not_of("0123456789") == std::string_view::npos;
    if (const double number = isNumber ? numberIn(wanted).value_or(0) : 0;
        number >= 1 && number <= static_cast<double>(names.size()))
        return static_cast<int>(number);
    auto found = std::ranges::find(names, wanted);
    if (found == names.end())
        found = std::ranges::find(names, lowered(wanted), [](const std::string& name) { return lowered(name); });
    if (found != names.end())
        return static_cast<int>(found - names.begin()) + 1;

    constexpr std::size_t mostListed = 20;
    std::vector<std::string> named;
    std::ranges::copy_if(names.first(std::min(names.size(), mostListed)), std::back_inserter(named),
                         [](const std::string& name) { return !name.empty(); });
    throw Error(fmt::format("there is no channel {}: the file has {} channel{}{}", wanted, names.size(),
                            names.size() == 1 ? "" : "s", named.empty() ? "" : " (" + join(named, ", ") + ")"),
                {.isUnknownChannel = !isNumber});
}

} // namespace umatscope
