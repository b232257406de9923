#pragma once

#include "engine/image/Shape.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace umatscope {

/// Pixels in host memory. Copies and views share them. Whoever creates an image fills it, and nobody writes
/// to it once it has been handed on, so any thread may read it.
class Image {
public:
    Image() = default;

    /// Allocates zeroed pixels with no gap between rows.
    explicit Image(const Shape& shape);

    /// Uses memory that lives as long as `pixels` does, with `step` bytes from one row to the next.
    Image(const Shape& shape, std::shared_ptr<std::byte> pixels, std::size_t step);

    /// Marks memory that a device takes without a further copy, and in which the last row has its padding too.
    Image& pinned() {
        m_isPinned = true;
        return *this;
    }
    bool isPinned() const { return m_isPinned; }

    bool empty() const { return !m_pixels; }
    const Shape& shape() const { return m_shape; }
    int width() const { return m_shape.width; }
    int height() const { return m_shape.height; }
    int channels() const { return m_shape.channels; }
    Depth depth() const { return m_shape.depth; }
    std::size_t step() const { return m_step; }

    std::byte* rowData(int y) { return m_pixels.get() + y * m_step; }
    const std::byte* rowData(int y) const { return m_pixels.get() + y * m_step; }

    /// T must be the depth's type.
    template <class T>
    std::span<T> row(int y) {
        return {reinterpret_cast<T*>(rowData(y)), m_shape.rowSamples()};
    }

    template <class T>
    std::span<const T> row(int y) const {
        return {reinterpret_cast<const T*>(rowData(y)), m_shape.rowSamples()};
    }

    double at(int x, int y, int channel = 0) const;
    /// Every channel of one pixel.
    std::vector<double> pixel(int x, int y) const;

    Image view(const Rect& region) const;

    /// Whether both are the very same pixels in memory.
    bool isSame(const Image& other) const { return m_pixels == other.m_pixels && m_shape == other.m_shape; }

private:
    Shape m_shape;
    std::shared_ptr<std::byte> m_pixels;
    std::size_t m_step = 0;
    bool m_isPinned = false;
};

void requireSameShape(const Image& first, const Image& second);

/// Copies between two images of one shape, on all cores.
void copyPixels(const Image& from, Image& to);

/// The number of pixels whose bits differ between two images of one shape.
std::size_t countDifferences(const Image& first, const Image& second);

/// The same for two rows of one length.
std::size_t countDifferences(std::span<const std::byte> first, std::span<const std::byte> second,
                             std::size_t pixelBytes);

/// How two images of one shape differ.
struct Difference {
    std::size_t pixels = 0;
    /// Between any two samples. It is infinite where only one of them is NaN.
    double largest = 0;
};

/// Counts the pixels in which a sample differs by more than `allowed`. All NaNs are alike here, and so are both zeros.
Difference numericDifference(const Image& first, const Image& second, double allowed);

/// The same, but with a tolerance of 0 it counts the pixels whose bits differ.
Difference differenceOf(const Image& first, const Image& second, double tolerance);

/// The lowest and highest finite sample.
std::optional<Range> finiteRangeIfAny(const Image& image);
/// The same, with 0 to 0 if there is none.
inline Range finiteRange(const Image& image) {
    return finiteRangeIfAny(image).value_or(Range());
}
/// Widens `whole`, or sets it if it has no value.
inline void widen(std::optional<Range>& whole, const std::optional<Range>& part) {
    if (part)
        whole = Range{std::min(part->lowest, whole.value_or(*part).lowest),
                      std::max(part->highest, whole.value_or(*part).highest)};
}

} // namespace umatscope
