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

/// The same for one band of rows. It is empty if the band has no valid pixel.
Image validSamplesOfRows(const Image& image, const Image& noDataMask, int first, int end);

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
    const std::string_view marks(reinterpret_cast<const char*>(noDataMask.data()), noDataMask.size());
    constexpr std::string_view allValid("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", 16);
    for (std::size_t first = marks.find('\0'); first != std::string_view::npos;) {
        std::size_t end = first;
        while (marks.substr(end).starts_with(allValid))
            end += allValid.size();
        end = std::min(marks.find_first_not_of('\0', end), marks.size());
        use(first, end);
        first = marks.find('\0', end);
    }
}

} // namespace umatscope
