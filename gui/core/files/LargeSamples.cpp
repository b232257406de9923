#include "gui/core/files/LargeSamples.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/check/Dice.h"
#include <fmt/format.h>
#include <numbers>

namespace umatscope {

namespace {

constexpr int tileSide = 4096;

/// Soft discs over noise. It joins itself at its edges.
Image cellTile() {
    Image tile = randomImage({tileSide, tileSide});
    for (std::uint8_t& sample : std::span(tile.row<std::uint8_t>(0).data(), tile.shape().samples()))
        sample /= 8;
    Dice dice(1);
    for (int cell = 0; cell < 420; ++cell) {
        const int radius = dice.between(25, 85);
        const int left = dice.between(0, tileSide);
        const int top = dice.between(0, tileSide);
        const double brightness = dice.real(70, 125);
        for (int y = -radius; y <= radius; ++y) {
            const auto row = tile.row<std::uint8_t>((top + radius + y) % tileSide);
            for (int x = -radius; x <= radius; ++x) {
                const double inside = std::clamp(2.5 * (1 - 1.0 * (x * x + y * y) / (radius * radius)), 0.0, 1.0);
                std::uint8_t& sample = row[(left + radius + x) % tileSide];
                sample = static_cast<std::uint8_t>(std::min(165.0, sample + brightness * inside));
            }
        }
    }
    return tile;
}

std::uint8_t light(int place, int length, double waves) {
    return static_cast<std::uint8_t>(22 + 22 * std::sin(waves * 2 * std::numbers::pi * place / length));
}

/// The "file" is the sample's path.
Decoded make(Input& input) {
    const LargeSample& sample = *LargeSample::at(input.peek(input.size()));
    Image image(checkedShape(sample.width, sample.height, 1, Depth::U8));
    const Image tile = cellTile();
    std::vector<std::uint8_t> across(sample.width);
    for (int x = 0; x < sample.width; ++x)
        across[x] = light(x, sample.width, 0.8);
    inBands(sample.height, sample.width, [&](int first, int end) {
        input.throwIfStopped();
        for (int y = first; y < end; ++y) {
            const auto cells = tile.row<std::uint8_t>(y % tileSide);
            const auto row = image.row<std::uint8_t>(y);
            for (int left = 0; left < sample.width; left += tileSide) {
                std::ranges::transform(cells, std::span(across).subspan(left), &row[left],
                                       [down = light(y, sample.height, 0.6)](int cell, int ground) {
                                           return static_cast<std::uint8_t>(cell + ground + down);
                                       });
            }
        }
    });
    return {image};
}

} // namespace

Path LargeSample::path() const {
    return fmt::format(":/samples/cells-{}mp", megapixels);
}

bool LargeSample::fits() const {
    return 5ULL * width * height < availableMemory();
}

ImageSource LargeSample::open() const {
    return {path().string(), path().string(), {Format::Unknown, make}};
}

const LargeSample* LargeSample::at(const Path& path) {
    const auto* found = std::ranges::find(largeSamples, path, &LargeSample::path);
    return found == largeSamples.end() ? nullptr : found;
}

} // namespace umatscope
