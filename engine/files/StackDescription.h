#pragma once

#include "engine/files/Metadata.h"

namespace umatscope {

/// What the first page of a TIFF says about all of them.
struct StackDescription {
    std::optional<StackAxes> axes;
    /// With `axes`: the page, from 0, of each plane. Channels change fastest, and frames slowest.
    std::vector<int> pageOf;
    /// With `axes`: one for each channel.
    std::vector<std::string> channelNames;
    std::optional<PixelSize> pixelSize;
    std::vector<std::string> notices;
};

} // namespace umatscope
