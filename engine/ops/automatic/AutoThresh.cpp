#include "engine/ops/automatic/AutoThresh.h"

#include "engine/base/Text.h"
#include "engine/ops/threshold/ThresholdParams.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

namespace umatscope {

namespace {

std::vector<std::string> noticesOn(const Histogram& histogram) {
    const std::uint64_t count = histogram.nonFinite;
    if (count == 0)
        return {};
    return {fmt::format("{} {} NaN or infinite and left out of the histogram.", count,
                        count == 1 ? "sample is" : "samples are")};
}

Bins binsOf(const Histogram& histogram) {
    const auto& counts = histogram.counts;
    const auto occupied = [](std::uint64_t count) { return count > 0; };
    return {counts, static_cast<int>(std::ranges::find_if(counts, occupied) - counts.begin()),
            static_cast<int>(counts.rend() - std::find_if(counts.rbegin(), counts.rend(), occupied)) - 1,
            Histogram::isBinned(histogram.depth)};
}

} // namespace

std::optional<int> binOf(const AutoMethod& method, const Histogram& histogram) {
    const Bins bins = binsOf(histogram);
    return bins.first < bins.last ? method.choose(bins) : std::nullopt;
}

bool hasAnswer(const AutoMethod& method, const Histogram& histogram) {
    const Bins bins = binsOf(histogram);
    return bins.last <= bins.first || method.choose(bins).has_value();
}

const AutoMethod* findAutoMethod(std::string_view name) {
    const auto methods = autoMethods();
    const auto found = std::ranges::find(methods, std::string_view(lowered(name)), &AutoMethod::name);
    return found == methods.end() ? nullptr : &*found;
}

std::optional<AutoThresh> trivialThresh(const Histogram& histogram) {
    const Bins bins = binsOf(histogram);
    // One empty tile of a map is no reason to fail its stack.
    if (bins.last < 0)
        return AutoThresh{0,
                          {histogram.nonFinite == 0 ? "The method sees only no-data, so thresh is 0."
                                                    : "The method sees no finite sample, so thresh is 0."}};
    if (bins.first < bins.last)
        return std::nullopt;
    AutoThresh chosen{bins.binned ? histogram.range.highest : histogram.valueOf(bins.first), noticesOn(histogram)};
    chosen.notices.emplace_back("The pixels are flat, all of one value, so thresh is that value.");
    return chosen;
}

AutoThresh chooseThresh(const AutoMethod& method, Samples& samples) {
    const Histogram& histogram = samples.histogram();
    if (const std::optional<AutoThresh> trivial = trivialThresh(histogram))
        return *trivial;
    const Bins bins = binsOf(histogram);
    AutoThresh chosen{.notices = noticesOn(histogram)};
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
