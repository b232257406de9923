#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace umatscope {

/// Pixels to an inch.
struct Resolution {
    double x = 0;
    double y = 0;

    /// From pixels to a unit that is so many inches long. Nothing unless both are positive and finite.
    static std::optional<Resolution> of(double x, double y, double unitInches = 1);

    bool operator==(const Resolution&) const = default;
};

inline constexpr double inchesPerCentimetre = 1 / 2.54;
inline constexpr double inchesPerMetre = 100 / 2.54;

/// A length or a time in a file's own unit.
struct Quantity {
    double amount = 0;
    /// The file's own text, but "µm" and "Å" for every spelling of those.
    std::string unit;

    /// Nothing unless the amount is positive and finite.
    static std::optional<Quantity> of(double amount, const std::string& unit);

    /// The amount in another unit. Nothing unless that is its own, or both are known lengths.
    std::optional<double> in(const std::string& other) const;
    /// Nothing unless the unit is a known time.
    std::optional<double> seconds() const;

    bool operator==(const Quantity&) const = default;
};

/// What a pixel covers of the thing that was imaged.
struct PixelSize {
    double width = 0;
    double height = 0;
    /// See Quantity.
    std::string unit;

    /// Nothing unless both are positive and finite.
    static std::optional<PixelSize> of(double width, double height, const std::string& unit);
    /// In the unit of the width. Sides that make no area, such as a length and a time, give nothing and a notice.
    static std::optional<PixelSize> of(const std::optional<Quantity>& width, const std::optional<Quantity>& height,
                                       std::vector<std::string>& notices);

    /// The same size in a unit that brings it near 1 if it is far from that, since TIFF holds it as a fraction.
    PixelSize inFittingUnit() const;

    bool operator==(const PixelSize&) const = default;
};

/// How far the pages of a stack lie apart.
struct StackSteps {
    std::optional<Quantity> slices;
    std::optional<Quantity> frames;

    bool operator==(const StackSteps&) const = default;
};

/// What a map's samples mean: the stored value times `factor`, plus `offset`.
struct ValueScale {
    double factor = 1;
    double offset = 0;

    bool operator==(const ValueScale&) const = default;
};

using TagValue = std::variant<std::vector<double>, std::vector<std::uint16_t>, std::string>;

/// What a file says about a page's pixels, and a result keeps.
struct Metadata {
    std::optional<Resolution> resolution;
    std::optional<PixelSize> pixelSize;
    /// GeoTIFF's tags, by their number.
    std::map<std::uint32_t, TagValue> place;
    std::optional<double> noData;
    StackSteps steps;
    std::optional<ValueScale> scale;

    /// For an image whose rows become its columns.
    void transpose();
};

/// How the pages of a hyperstack divide into channels, slices and frames.
struct StackAxes {
    int channels = 1;
    int slices = 1;
    int frames = 1;

    bool operator==(const StackAxes&) const = default;
};

} // namespace umatscope
