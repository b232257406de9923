#pragma once

#include "engine/files/Metadata.h"
#include <algorithm>

namespace umatscope {

/// What the first page of a TIFF says about all of them.
struct StackDescription {
    std::optional<StackAxes> axes;
    /// With `axes`: the page, from 0, of each plane. Channels change fastest, and frames slowest.
    std::vector<int> pageOf;
    /// With `axes`: one for each channel.
    std::vector<std::string> channelNames;
    std::optional<PixelSize> pixelSize;
    StackSteps steps;
    std::vector<std::string> notices;

    /// False for a page, from 0, that belongs to a further image in the file.
    bool describes(int page, int pages) const {
        return !axes || std::ssize(pageOf) == pages || std::ranges::count(pageOf, page) > 0;
    }
};

} // namespace umatscope
