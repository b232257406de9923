#include "engine/ops/automatic/AutoThresh.h"

#include "engine/base/Text.h"
#include "engine/ops/threshold/ThresholdParams.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

namespace umatscope {

namespace {

Bins binsOf(const Histogram& histogram) {
    const auto& counts = histogram.counts;
    const auto occupied = [](std::uint64_t count) { return count > 0; };
    return {counts, static_cast<int>(std::ranges::find_if(counts, occupied) - counts.begin()),
            static_cast<int>(counts.rend() - std::find_if(counts.rbegin(), counts.rend(), occupied)) - 1,
            Histogram::isBinned(histogram.depth)};
}

} // namespace

bool hasAnswer(const AutoMethod& method, const Histogram& histogram) {
    const Bins bins = binsOf(histogram);
    return bins.last <= bins.first || method.choose(bins).has_value();
}

const AutoMethod* findAutoMethod(std::string_view name) {
    const auto methods = autoMethods();
    const auto found = std::ranges::find(methods, std::string_view(lowered(name)), &AutoMethod::name);
    return found == methods.end() ? nullptr : &*found;
}

AutoThresh chooseThresh(const AutoMethod& method, Samples& samples) {
    const Histogram& histogram = samples.histogram();
    const Bins bins = binsOf(histogram);
    // One empty tile of a map is no reason to fail its stack.
    if (bins.last < 0)
        return {.value = 0,
                .notices = {histogram.nonFinite == 0 ? "The method sees only no-data, so thresh is 0."
                                                     : "The method sees no finite sample, so thresh is 0."}};

    AutoThresh chosen;
    if (const std::uint64_t count = histogram.nonFinite; count > 0) {
        chosen.notices.push_back(fmt::format("{} {} NaN or infinite and left out of the histogram.", count,
                                             count == 1 ? "sample is" : "samples are"));
    }
    if (bins.first == bins.last) {
        chosen.value = bins.binned ? histogram.range.highest : histogram.valueOf(bins.first);
        chosen.notices.emplace_back("The pixels are flat, all of one value, so thresh is that value.");
        return chosen;
    }
    if (bins.binned && method.chooseFromSamples != nullptr) {
        chosen.value = effectiveThresh(histogram.depth, method.chooseFromSamples(samples));
        return chosen;
    }
    const std::optional<int> bin = method.choose(bins);
    if (!bin)
        throw Error(
            fmt::format("the method {} has no answer for this histogram. Try another, such as otsu", method.name));
    chosen.value = effectiveThresh(histogram.depth,
                                   histogram.valueOf(std::clamp(*bin, 0, static_cast<int>(bins.counts.size()) - 1)));
    return chosen;
}

} // namespace umatscope
