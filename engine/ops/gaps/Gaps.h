#pragma once

#include "engine/image/Image.h"
#include "engine/ops/Operation.h"
#include <algorithm>
#include <optional>

namespace umatscope {

// Pixels that hold no data. `gaps` is a u8 image of one channel, which is not 0 at those.

/// Those that hold `noData` or are marked in `missing`, which can be empty. Empty if there are none. A pixel of u8
/// colours is a gap if all of its channels hold the value, and any other if one does.
Image findGaps(const Image& image, std::optional<double> noData, const Image& missing);

/// The samples of the other pixels in reading order, as images of one row. Without gaps they are bands of the image.
std::vector<Image> validSamples(const Image& image, const Image& gaps);

/// The image at another depth, which must hold its samples, with `value` in the gaps.
Image hostStamp(const Image& image, const Image& gaps, double value, Depth depth);

/// A copy of `image` that has the pixels of `other` where only the image has gaps. The other's gaps can be empty.
Image withGapsFrom(const Image& image, const Image& gaps, const Image& other, const Image& otherGaps);

// Both steps take an image and its gaps.
/// Gives each gap the nearest valid pixel of its row, or else of the nearest row, as if the image ended there.
Step fillingStep();
/// See hostStamp.
Step stampingStep(double value, Depth depth);

/// Calls `use(first, end)` for each run of valid pixels.
template <class Use>
void forValidRuns(std::span<const std::uint8_t> gaps, const Use& use) {
    for (auto first = std::ranges::find(gaps, 0); first != gaps.end();) {
        const auto end = std::find_if(first, gaps.end(), [](std::uint8_t gap) { return gap != 0; });
        use(static_cast<std::size_t>(first - gaps.begin()), static_cast<std::size_t>(end - gaps.begin()));
        first = std::find(end, gaps.end(), 0);
    }
}

} // namespace umatscope
