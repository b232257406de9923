#include "engine/ops/Tiles.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"

#include <algorithm>

namespace umatscope {

namespace {

constexpr int tileColumns = 256;
constexpr int widestRadius = 64;
constexpr std::size_t weightedItems = 128;
constexpr std::size_t weightedRows = 16;
constexpr std::size_t slidingItems = 64;
constexpr std::size_t slidingRows = 64;

} // namespace

std::optional<Tiles> Tiles::of(const UMat& src, const UMat& dst, int radius) {
    const DeviceInfo& device = src.device().info();
    const Shape& shape = src.shape();
    if (device.prefersSerialWork() || device.maxWorkGroupSize < weightedItems || sampleBytes(shape.depth) > 2 ||
        shape.channels > 1 || radius > widestRadius || !src.allowsVectors(16) || !dst.allowsVectors(16))
        return std::nullopt;
    return Tiles(shape, static_cast<int>(roundUp(radius, 8)));
}

bool Tiles::canRun(Program& program, const std::string& kernel) {
    return program.entryPoint(kernel).groupLimit >= weightedItems;
}

std::vector<float> Tiles::weights(std::span<const double> taps) const {
    std::vector<float> padded(2 * m_margin + 16);
    std::ranges::transform(taps, padded.begin() + m_margin + 7 - std::ssize(taps) / 2,
                           [](double tap) { return static_cast<float>(tap); });
    return padded;
}

std::size_t Tiles::count(std::size_t rows) const {
    return divideUp(m_shape.width, tileColumns - 2 * m_margin) * divideUp(m_shape.height, rows);
}

void Tiles::runWeighted(Kernel& kernel, const std::stop_token& stop) const {
    runItems(kernel, count(weightedRows) * weightedItems, 2 * m_margin + 8, stop, weightedItems);
}

void Tiles::runSliding(Kernel& kernel, const std::stop_token& stop) const {
    runItems(kernel, count(slidingRows) * slidingItems, 16 * m_margin + 64, stop, slidingItems);
}

} // namespace umatscope
