#pragma once

#include "engine/image/Image.h"
#include "engine/ops/Operation.h"
#include <algorithm>
#include <optional>

namespace umatscope {

// Pixels that hold no data. `noDataMask` is a u8 image of one channel, which is not 0 at those.

/// Those that hold `noData` or are marked in `missing`, which can be empty. Empty if there are none. A pixel of u8
/// colours is no-data if all of its channels hold the value, and any other if one does.
Image findNoData(const Image& image, std::optional<double> noData, const Image& missing);

/// The samples of the other pixels in reading order, as images of one row. Without no-data pixels they are bands of the
/// image.
std::vector<Image> validSamples(const Image& image, const Image& noDataMask);

/// The image at another depth, which must hold its samples, with `value` in the no-data pixels.
Image hostStamp(const Image& image, const Image& noDataMask, double value, Depth depth);

/// A copy of `image` that has the pixels of `other` where only the image has no-data pixels. The other's mask can be
/// empty.
Image withNoDataFrom(const Image& image, const Image& noDataMask, const Image& other, const Image& otherNoDataMask);

// Both steps take an image and its no-data mask.
/// Gives each no-data pixel the nearest valid pixel of its row, or else of the nearest row, as if the image ended
/// there.
Step fillingStep();
/// See hostStamp.
Step stampingStep(double value, Depth depth);

/// Calls `use(first, end)` for each run of valid pixels.
template <class Use>
void forValidRuns(std::span<const std::uint8_t> noDataMask, const Use& use) {
    for (auto first = std::ranges::find(noDataMask, 0); first != noDataMask.end();) {
        const auto end = std::find_if(first, noDataMask.end(), [](std::uint8_t missing) { return missing != 0; });
        use(static_cast<std::size_t>(first - noDataMask.begin()), static_cast<std::size_t>(end - noDataMask.begin()));
        first = std::find(end, noDataMask.end(), 0);
    }
}

} // namespace umatscope
