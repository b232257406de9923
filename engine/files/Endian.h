#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

namespace umatscope {

/// The unsigned number at `offset`, or 0 if the bytes end before it does.
template <class T>
T numberAt(std::string_view bytes, std::size_t offset, std::endian order = std::endian::little) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; offset + sizeof(T) <= bytes.size() && i < sizeof(T); ++i)
        value = value << 8U |
                static_cast<unsigned char>(bytes[offset + (order == std::endian::big ? i : sizeof(T) - 1 - i)]);
    return static_cast<T>(value);
}

/// Converts between big-endian samples and the machine's, in either direction.
template <class T>
void swapBigEndian(std::span<T> samples) {
    if constexpr (sizeof(T) == 2 && std::endian::native == std::endian::little) {
        for (T& sample : samples)
            sample = std::rotl(sample, 8);
    }
}

} // namespace umatscope
