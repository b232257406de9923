#pragma once

#include "engine/image/Image.h"
#include <optional>

namespace umatscope {

// Pixels that hold no data. `gaps` is a u8 image of one channel, which is not 0 at those.

class ProgramCache;
class UMat;

/// Those that hold `noData` or are marked in `missing`, which can be empty. Empty if there are none. A pixel of u8
/// colours is a gap if all of its channels hold the value, and any other if one does.
Image findGaps(const Image& image, std::optional<double> noData, const Image& missing);

/// The samples of the other pixels in reading order, as images of one row. Without gaps they are bands of the image.
std::vector<Image> validSamples(const Image& image, const Image& gaps);

/// Gives each gap the nearest valid pixel of its row, or else of the nearest row, as if the image ended there.
Image fillGaps(const Image& image, const Image& gaps);

/// The image at another depth, which must hold its samples, with `value` in the gaps.
Image hostStamp(const Image& image, const Image& gaps, double value, Depth depth);
void deviceStamp(ProgramCache& cache, const UMat& src, const UMat& gaps, double value, UMat& dst);

} // namespace umatscope
