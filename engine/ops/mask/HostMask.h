#pragma once

#include "engine/image/Image.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace umatscope {

/// Which pixels of an image are selected, for the plain versions.
class HostMask {
public:
    HostMask(int width, int height)
        : m_width(width), m_height(height), m_pixels(static_cast<std::size_t>(width) * height) {}

    // Both are for an image of one channel.
    static HostMask ofNonZero(const Image& image);
    static HostMask ofAbove(const Image& image, double thresh);

    int width() const { return m_width; }
    int height() const { return m_height; }
    /// 0 or 1 for each pixel, in reading order.
    std::span<std::uint8_t> pixels() { return m_pixels; }
    std::span<const std::uint8_t> pixels() const { return m_pixels; }
    std::span<const std::uint8_t> row(int y) const {
        return pixels().subspan(static_cast<std::size_t>(y) * m_width, m_width);
    }

    HostMask inverted() const;
    HostMask without(const HostMask& other) const;
    Image toImage(Depth depth, double forSelected, double elsewhere = 0) const;

private:
    template <class T, class Rule>
    static HostMask where(const Image& image, Rule isSelected);

    int m_width;
    int m_height;
    std::vector<std::uint8_t> m_pixels;
};

/// What an image's selected pixels hold, or 0 if it has none. Nothing if it is no mask.
std::optional<double> maskValueOf(const Image& image);
/// The same for an image of any number of channels.
std::optional<double> onlyValueOf(const Image& image);

} // namespace umatscope
