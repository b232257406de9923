#include "gui/core/files/MovingSample.h"

#include "engine/check/Dice.h"
#include "engine/files/video/Video.h"

#include <numbers>

namespace umatscope {
namespace {

class MovingSample final : public Footage {
public:
    MovingSample() {
        Dice dice(3);
        for (Cell& cell : m_cells)
            cell = {dice.real(0, width),  dice.real(0, height), dice.real(30, 170),
                    dice.real(20, 110),   dice.real(0, turn),   dice.between(1, 2) * (dice.between(0, 1) * 2 - 1),
                    dice.between(12, 30), dice.real(90, 170)};
    }

    Decoded read(int page, const FrameWish& wish, const std::stop_token& /*stop*/) override {
        if (page > frames && wish.isInTurn)
            return {};
        requirePage(page, frames);
        Decoded decoded{wish.blank({width, height})};
        const int shift = page * 37 % noiseSpare;
        for (int y = 0; y < height; ++y) {
            const auto noise = m_noise.row<std::uint8_t>((y + page * 11) % height).subspan(shift, width);
            std::ranges::transform(
                noise, decoded.image.row<std::uint8_t>(y).begin(),
                [ground = 24 + y / 24](int sample) { return static_cast<std::uint8_t>(ground + sample / 10); });
        }
        for (const Cell& cell : m_cells)
            paint(cell, turn * (page - 1) / frames, decoded.image);
        decoded.placeInTime(page, frames, (page - 1) / rate, 1 / rate);
        return decoded;
    }

private:
    static constexpr int width = 1280;
    static constexpr int height = 720;
    static constexpr int frames = 300;
    static constexpr double rate = 30;
    static constexpr int noiseSpare = 256;
    static constexpr double turn = 2 * std::numbers::pi;

    /// It goes round an ellipse, a whole number of times in the sample.
    struct Cell {
        double x;
        double y;
        double reachX;
        double reachY;
        double phase;
        int rounds;
        int radius;
        double brightness;
    };

    static void paint(const Cell& cell, double angle, Image& image) {
        const double centreX = cell.x + cell.reachX * std::cos(cell.phase + cell.rounds * angle);
        const double centreY = cell.y + cell.reachY * std::sin(cell.phase + cell.rounds * angle);
        const auto from = [&](double centre) { return std::max(0, static_cast<int>(centre) - cell.radius); };
        for (int y = from(centreY); y < height && y <= centreY + cell.radius; ++y) {
            for (int x = from(centreX); x < width && x <= centreX + cell.radius; ++x) {
                const double away =
                    ((x - centreX) * (x - centreX) + (y - centreY) * (y - centreY)) / (cell.radius * cell.radius);
                std::uint8_t& sample = image.row<std::uint8_t>(y)[x];
                sample = saturate<std::uint8_t>(sample + cell.brightness * std::clamp(2.5 * (1 - away), 0.0, 1.0) *
                                                             (1 - sample / 400.0));
            }
        }
    }

    Image m_noise = randomImage({width + noiseSpare, height});
    std::array<Cell, 48> m_cells{};
};

} // namespace

ImageSource openMovingSample() {
    return {movingSample, std::make_unique<MovingSample>()};
}

} // namespace umatscope
