#include "engine/files/SampleCoding.h"

#include "engine/files/Input.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace umatscope {
namespace {

using Kind = SampleCoding::Kind;

template <class T>
T load(const std::byte* row, std::size_t index) {
    T value{};
    std::memcpy(&value, row + index * sizeof(T), sizeof(T));
    return value;
}

std::uint64_t storedBits(const std::byte* row, std::size_t index, std::size_t bits) {
    if (bits == 8)
        return load<std::uint8_t>(row, index);
    if (bits == 16)
        return load<std::uint16_t>(row, index);
    if (bits == 32)
        return load<std::uint32_t>(row, index);
    const std::size_t begin = index * bits / 8;
    const std::size_t end = ((index + 1) * bits + 7) / 8;
    const bool lowByteFirst = bits == 24 && std::endian::native == std::endian::little;
    std::uint64_t window = 0;
    for (std::size_t i = 0; i < end - begin; ++i)
        window = window << 8U | std::to_integer<std::uint64_t>(row[lowByteFirst ? end - 1 - i : begin + i]);
    return window >> (end * 8 - (index + 1) * bits) & ((1ULL << bits) - 1);
}

std::int64_t integerSample(const SampleCoding& coding, std::int64_t value) {
    const auto highest = static_cast<std::int64_t>((1ULL << coding.bits) - 1);
    if (coding.invert)
        value = highest - value;
    if (coding.kind == Kind::Signed)
        return value > highest / 2 ? value - highest - 1 : value;
    return coding.spread && coding.bits < 8 ? (value * 255 + highest / 2) / highest : value;
}

float widenHalf(std::uint32_t bits) {
    const std::uint32_t magnitude = (bits & 0x7fffU) << 13U;
    const bool isFinite = (bits & 0x7c00U) != 0x7c00U;
    // The factor makes up for the exponents' different bias, also for denormals.
    const float value =
        isFinite ? std::bit_cast<float>(magnitude) * 0x1p112F : std::bit_cast<float>(magnitude | 0x7f800000U);
    return (bits & 0x8000U) != 0 ? -value : value;
}

template <class T>
T sampleAt(const SampleCoding& coding, const std::byte* row, std::size_t index) {
    if constexpr (std::is_floating_point_v<T>) {
        if (coding.kind == Kind::Float) {
            const T value = coding.bits == 16 ? widenHalf(load<std::uint16_t>(row, index)) : load<T>(row, index);
            return coding.invert ? -value : value;
        }
    }
    return static_cast<T>(integerSample(coding, static_cast<std::int64_t>(storedBits(row, index, coding.bits))));
}

} // namespace

Depth SampleCoding::depth() const {
    if (kind == Kind::Float && (bits == 16 || bits == 32 || bits == 64))
        return bits == 64 ? Depth::F64 : Depth::F32;
    if (kind == Kind::Float || bits < 1 || bits > 32)
        throw unsupportedForm(
            fmt::format("{}-bit {} samples", bits, kind == Kind::Float ? "floating-point" : "integer"));
    if (kind == Kind::Signed)
        return bits <= 8 ? Depth::S8 : bits <= 16 ? Depth::S16 : Depth::S32;
    return bits <= 8 ? Depth::U8 : bits <= 16 ? Depth::U16 : Depth::F64;
}

std::optional<double> SampleCoding::shown(double stored) const {
    if (kind == Kind::Float)
        return invert ? -stored : stored;
    if (kind == Kind::Signed)
        return invert ? -1 - stored : stored;
    if (!invert && (!spread || bits >= 8))
        return stored;
    if (stored != std::floor(stored) || stored < 0 || stored >= std::exp2(bits))
        return std::nullopt;
    return static_cast<double>(integerSample(*this, static_cast<std::int64_t>(stored)));
}

bool SampleCoding::isVerbatim() const {
    return !invert && static_cast<std::size_t>(bits) == 8 * sampleBytes(depth());
}

void unpackSamples(const SampleCoding& coding, std::span<const std::byte> row, const SampleRun& run, std::byte* out,
                   std::size_t outStride) {
    const Depth depth = coding.depth();
    if (run.count > 0 && (run.first + (run.count - 1) * run.stride + 1) * coding.bits > row.size() * 8)
        throw damagedFile("a row is shorter than its samples");
    visitDepth(depth, [&]<class T>(T) {
        T* samples = reinterpret_cast<T*>(out);
        for (std::size_t i = 0; i < run.count; ++i)
            samples[i * outStride] = sampleAt<T>(coding, row.data(), run.first + i * run.stride);
    });
}

} // namespace umatscope
