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

/// What a pixel covers of the thing that was imaged.
struct PixelSize {
    double width = 0;
    double height = 0;
    /// The file's own text, but "µm" for every spelling of that.
    std::string unit;
    /// From one slice to the next, and the seconds from one frame to the next. 0 where the file does not say.
    double spacing = 0;
    double interval = 0;

    /// Nothing unless both are positive and finite.
    static std::optional<PixelSize> of(double width, double height, const std::string& unit);

    bool operator==(const PixelSize&) const = default;
};

using TagValue = std::variant<std::vector<double>, std::vector<std::uint16_t>, std::string>;

/// What a file says about a page's pixels, and a result keeps.
struct Metadata {
    std::optional<Resolution> resolution;
    std::optional<PixelSize> pixelSize;
    /// GeoTIFF's tags, by their number.
    std::map<std::uint32_t, TagValue> place;
    std::optional<double> noData;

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
