#pragma once

#include "engine/image/Channel.h"
#include "engine/recipe/Area.h"
#include <optional>
#include <string>

namespace umatscope {

/// Which value marks pixels that hold no data.
struct NoDataChoice {
    bool followsFile = true;
    /// The value that takes the place of the file's. Without one, every pixel holds data.
    std::optional<double> value;

    /// "file", "none" or a number, which can be NaN. Nothing for any other text.
    static std::optional<NoDataChoice> parse(std::string_view text);
    std::string text() const;

    bool operator==(const NoDataChoice& other) const { return text() == other.text(); }
};

/// From a text such as "0.65um", or "0.5x0.8um" for width and height. Nothing unless the unit is a known length.
std::optional<PixelSize> parsePixelSize(std::string_view text);
std::string pixelSizeText(const PixelSize& size);

/// What to take from a file.
struct Reading {
    int page = 1;
    Channel channel = Channel::Grey;
    /// A number from 1 or a name in the file, of a band or of a hyperstack's channel. It goes before `channel`.
    std::string band;
    NoDataChoice noData;
    /// So many of the pages before it are needed too.
    int pagesBack = 0;
    Area within;
    /// In place of the file's.
    std::optional<PixelSize> pixelSize;
    /// The further channels that objects are measured in, named as `band` or `channel` would be.
    std::vector<std::string> measured;

    bool operator==(const Reading&) const = default;
};

} // namespace umatscope
