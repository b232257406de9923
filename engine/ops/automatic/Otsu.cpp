#include "engine/ops/automatic/Otsu.h"

#include "engine/ops/PixelWork.h"
#include "engine/ops/histogram/DeviceHistogram.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

#include <bit>

namespace umatscope {

namespace {

/// A whole number in digits of 32 bits, with the lowest first. It has room for 2^47 samples of 16 bits.
struct Wide {
    static constexpr std::size_t length = 10;
    std::array<std::uint32_t, length> digits{};

    explicit Wide(std::uint64_t value = 0)
        : digits{static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> 32U)} {}

    Wide operator*(const Wide& other) const {
        Wide product;
        for (std::size_t i = 0; i < length; ++i) {
            std::uint64_t carry = 0;
            for (std::size_t j = 0; i + j < length; ++j, carry >>= 32U) {
                carry += std::uint64_t{digits[i]} * other.digits[j] + product.digits[i + j];
                product.digits[i + j] = static_cast<std::uint32_t>(carry);
            }
        }
        return product;
    }

    Wide operator-(const Wide& smaller) const {
        Wide difference;
        for (std::uint64_t i = 0, borrow = 0; i < length; ++i) {
            const std::uint64_t taken = smaller.digits[i] + borrow;
            difference.digits[i] = static_cast<std::uint32_t>(digits[i] - taken);
            borrow = digits[i] < taken ? 1 : 0;
        }
        return difference;
    }

    bool operator>(const Wide& other) const {
        return std::lexicographical_compare(other.digits.rbegin(), other.digits.rend(), digits.rbegin(), digits.rend());
    }
};

/// Some samples, with the sum of their bins.
struct Tally {
    std::uint64_t count = 0;
    std::uint64_t sum = 0;
};

/// The score in floating point, which decides all but the close cases.
double estimateOf(const Tally& lower, const Tally& all) {
    const auto below = static_cast<double>(lower.count);
    const auto above = static_cast<double>(all.count - lower.count);
    const double distance = static_cast<double>(all.sum - lower.sum) / above - static_cast<double>(lower.sum) / below;
    return below * above * distance * distance;
}

/// The score of one split, times the divisors of both.
Wide scaledScore(const Tally& lower, const Tally& other, const Tally& all) {
    const Wide difference = Wide(all.sum) * Wide(lower.count) - Wide(lower.sum) * Wide(all.count);
    return difference * difference * Wide(other.count) * Wide(all.count - other.count);
}

struct OtsuBuffers {
    ScratchBuffer found;
    std::shared_ptr<MatPool> read;
};

} // namespace

std::optional<int> otsu(const Bins& bins) {
    constexpr double close = 1e-9;
    Tally all;
    for (int bin = bins.first; bin <= bins.last; ++bin)
        all = {all.count + bins.counts[bin], all.sum + bins.counts[bin] * bin};
    Tally lower;
    Tally best;
    double bestEstimate = 0;
    int bestBin = bins.first;
    for (int bin = bins.first; bin < bins.last; ++bin) {
        if (bins.counts[bin] == 0)
            continue;
        lower = {lower.count + bins.counts[bin], lower.sum + bins.counts[bin] * bin};
        const double estimate = estimateOf(lower, all);
        if (std::abs(estimate - bestEstimate) > close * estimate
                ? estimate > bestEstimate
                : scaledScore(lower, best, all) > scaledScore(best, lower, all))
            std::tie(best, bestEstimate, bestBin) = std::tuple(lower, estimate, bin);
    }
    return bestBin;
}

void queueOtsu(const DeviceCall& call) {
    const Device& device = call.device();
    const Shape& shape = call.input.shape();
    if (findAutoMethod(call.values.word("method"))->choose != otsu || Histogram::isBinned(shape.depth) ||
        shape.samples() > UINT32_MAX || device.info().traits.capsLoops)
        return;

    const Rect region = call.values.find(key::region).value_or(Rect{0, 0, shape.width, shape.height});
    const DeviceSamples samples(call.src().view(region),
                                call.other != nullptr ? std::optional(call.otherMat().view(region)) : std::nullopt);
    const std::size_t bins = Histogram::binsFor(shape.depth);
    const std::size_t bytes = (1 + bins) * sizeof(std::uint32_t);
    auto& buffers = call.states.get<OtsuBuffers>();
    call.result.chosenOnDevice = buffers.found.reserve(device, bytes);
    call.states.get<DeviceHistogram>().queueCount(call.cache, samples, [&](const DeviceHistogram::Partials& partials) {
        const auto program =
            call.cache.get(device, {"otsu", kernels::otsu},
                           {fmt::format("-D BINS={}", bins), fmt::format("-D LOWEST={}", limits(shape.depth).lowest)});
        Kernel kernel(*program, "otsu", "partials partial_count found");
        const std::size_t group =
            device.info().prefersSerialWork() ? 1 : std::bit_floor(std::min<std::size_t>(256, kernel.groupLimit()));
        kernel.args(partials.counts, partials.number, call.result.chosenOnDevice)
            .queued()
            .run({group, 1}, WorkSize{group, 1});
    });

    if (!buffers.read)
        buffers.read = std::make_shared<MatPool>(device);
    const Image read = buffers.read->queueRead(call.result.chosenOnDevice, bytes);
    call.result.completions.emplace_back([read, bins, depth = shape.depth](StepResult& result) {
        const std::uint32_t* found = read.row<std::uint32_t>(0).data();
        result.histogram = {depth, limits(depth), {found + 1, found + 1 + bins}};
        result.chosen = {{{key::thresh, 1.0 * std::bit_cast<std::int32_t>(found[0])}},
                         trivialThresh(result.histogram).value_or(AutoThresh()).notices};
        return true;
    });
}

} // namespace umatscope
