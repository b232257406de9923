#include "engine/ops/objects/ObjectRecord.h"

#include <bit>
#include <cmath>

namespace umatscope {

double ObjectRecord::sampleOf(std::uint32_t key, std::uint32_t lowerHalf) const {
    if (!isFloat(m_depth))
        return limits(m_depth).lowest + key;
    const std::uint64_t whole = std::uint64_t{key} << 32 | lowerHalf;
    const std::uint64_t raw = whole >> 63 != 0 ? whole ^ (1ULL << 63) : ~whole;
    return m_depth == Depth::F64 ? std::bit_cast<double>(raw)
                                 : std::bit_cast<float>(static_cast<std::uint32_t>(raw >> 32));
}

Object ObjectRecord::decode(const std::uint32_t* record) const {
    const auto sum = [sums = record + maxima()](std::size_t index) {
        return static_cast<std::int64_t>(std::uint64_t{sums[2 * index + 1]} << 32 | sums[2 * index]);
    };
    const std::int64_t area = sum(0);
    const auto left = static_cast<int>(~record[0]);
    const auto top = static_cast<int>(~record[1]);
    const bool isWide = m_depth == Depth::F64;
    Object object{.area = static_cast<std::uint64_t>(area),
                  .x = static_cast<double>(sum(1)) / static_cast<double>(area),
                  .y = static_cast<double>(sum(2)) / static_cast<double>(area),
                  .box = {left, top, static_cast<int>(record[2]) - left + 1, static_cast<int>(record[3]) - top + 1},
                  .lowest = sampleOf(~record[4], isWide ? ~record[6] : 0),
                  .highest = sampleOf(record[5], isWide ? record[7] : 0)};
    if (!isFloat(m_depth)) {
        const std::int64_t total =
            sum(3) + (limbs() == 2 ? sum(4) << 16 : 0) + area * static_cast<std::int64_t>(limits(m_depth).lowest);
        object.mean = static_cast<double>(total) / static_cast<double>(area);
    } else if (std::isnan(object.lowest) || std::isnan(object.highest)) {
        object.mean = object.lowest = object.highest = NAN;
    } else if (const double largest = std::max(-object.lowest, object.highest); std::isinf(largest)) {
        object.mean = object.lowest + object.highest;
    } else {
        long double total = sum(6) - (area << 15);
        for (const std::size_t limb : {5, 4, 3})
            total = total * 65536 + sum(limb);
        object.mean =
            static_cast<double>(std::ldexp(total, std::max(std::ilogb(largest), isWide ? -1022 : -126) - 61) / area);
    }
    return object;
}

} // namespace umatscope
