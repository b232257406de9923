#include "engine/userkernel/helper/Unwritten.h"
#include "engine/base/Parallel.h"

#include <algorithm>
#include <bit>
#include <string_view>

namespace umatscope {

namespace {

/// Bits is an unsigned integer of the samples' size.
template <class Bits>
std::size_t unwrittenIn(std::span<const FilledResult> runs, int y) {
    const Shape& shape = runs.front().result.shape();
    std::vector<std::uint8_t> isSkipped(shape.rowSamples(), 1);
    for (const FilledResult& run : runs) {
        const auto filling = static_cast<Bits>(run.filling * 0x0101010101010101ULL);
        const std::span<const Bits> row = run.result.row<Bits>(y);
        std::uint8_t* flags = isSkipped.data();
        for (std::size_t x = 0; x < row.size(); ++x)
            flags[x] &= static_cast<std::uint8_t>(row[x] == filling);
    }
    const std::size_t samples = countWhere<std::uint8_t>(isSkipped, std::identity());
    if (samples == 0 || shape.channels == 1)
        return samples;
    std::size_t pixels = 0;
    for (auto pixel = isSkipped.begin(); pixel != isSkipped.end(); pixel += shape.channels)
        pixels += *std::max_element(pixel, pixel + shape.channels);
    return pixels;
}

} // namespace

std::size_t countUnwritten(std::span<const FilledResult> runs) {
    constexpr std::array bySize{unwrittenIn<std::uint8_t>, unwrittenIn<std::uint16_t>, unwrittenIn<std::uint32_t>,
                                unwrittenIn<std::uint64_t>};
    const Shape& shape = runs.front().result.shape();
    return sumOverRows(
        shape.height, shape.rowBytes(),
        [&, inRow = bySize.at(std::countr_zero(sampleBytes(shape.depth)))](int y) { return inRow(runs, y); });
}

} // namespace umatscope
