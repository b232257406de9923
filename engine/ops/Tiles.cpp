#include "engine/ops/Tiles.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"

#include <algorithm>

namespace umatscope {

namespace {

constexpr int widestRadius = 64;
constexpr std::size_t weightedItems = 128;
constexpr std::size_t weightedRows = 16;

} // namespace

std::optional<Tiles> Tiles::of(const UMat& src, const UMat& dst, int radius) {
    const DeviceInfo& device = src.device().info();
    const Shape& shape = src.shape();
    if (device.prefersSerialWork() || device.maxWorkGroupSize < weightedItems || sampleBytes(shape.depth) > 2 ||
        shape.channels > 1 || radius > widestRadius || !src.allowsVectors(16) || !dst.allowsVectors(16))
        return std::nullopt;
    return Tiles(shape, static_cast<int>(roundUp(std::max(radius, 1), 8)));
}

std::optional<Tiles> Tiles::ofBox(const UMat& src, const UMat& dst, int radius, int sums) {
    // Beyond the first radius, the margins take too much of a narrow tile. Beyond the second, squares overflow.
    constexpr int wideFrom = 33;
    constexpr int wideTo = 127;
    const DeviceInfo& device = src.device().info();
    if (radius < wideFrom || radius > wideTo || device.localMemoryBytes < 44 << 10 || device.maxWorkGroupSize < 256)
        return of(src, dst, radius);
    std::optional<Tiles> tiles = of(src, dst, 0);
    if (tiles) {
        tiles->m_margin = static_cast<int>(roundUp(radius, 8));
        tiles->m_columns = 1024 / sums;
    }
    return tiles;
}

bool Tiles::canRun(Program& program, const std::string& kernel) const {
    return program.entryPoint(kernel).groupLimit >= std::max<std::size_t>(weightedItems, m_columns / 4);
}

std::vector<float> Tiles::weights(std::span<const double> taps) const {
    std::vector<float> padded(2 * m_margin + 16);
    std::ranges::transform(taps, padded.begin() + m_margin + 7 - std::ssize(taps) / 2,
                           [](double tap) { return static_cast<float>(tap); });
    return padded;
}

std::size_t Tiles::count(std::size_t rows) const {
    return divideUp(m_shape.width, m_columns - 2 * m_margin) * divideUp(m_shape.height, rows);
}

void Tiles::runWeighted(Kernel& kernel, const std::stop_token& stop) const {
    runItems(kernel, count(weightedRows) * weightedItems, 2 * m_margin + 8, stop, weightedItems);
}

void Tiles::runSliding(Kernel& kernel, const std::stop_token& stop) const {
    const std::size_t items = m_columns / 4;
    runItems(kernel, count(m_columns == 256 ? 64 : 128) * items, 16 * m_margin + 64, stop, items);
}

} // namespace umatscope
