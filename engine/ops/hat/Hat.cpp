#include "engine/ops/hat/Hat.h"

#include "engine/base/Parallel.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/extremes/Extremes.h"
#include "engine/ops/extremes/GreyMorphology.h"

#include <algorithm>

namespace umatscope {
namespace {

/// An opening for the top-hat, and a closing for the black-hat.
constexpr std::array<Extreme, 2> passesOf(Hat hat) {
    return hat == Hat::Top ? std::array{Extreme::Lowest, Extreme::Highest}
                           : std::array{Extreme::Highest, Extreme::Lowest};
}

template <Hat hat>
Image onHost(const HostCall& call) {
    const Image& src = call.src;
    const Values& values = call.values;
    Image dst = src;
    for (const Extreme extreme : passesOf(hat))
        dst = hostExtremes(dst, values.whole("size"), extreme, call.stop);
    visitDepth(src.depth(), [&]<class T>(T) {
        shareRows(src.height(), src.shape().rowBytes(), call.stop, [&](int y) {
            std::ranges::transform(src.row<T>(y), dst.row<T>(y), dst.row<T>(y).begin(), [](T sample, T background) {
                const auto [from, less] =
                    hat == Hat::Top ? std::pair(sample, background) : std::pair(background, sample);
                return std::is_integral_v<T> ? saturate<T>(1.0 * from - less) : static_cast<T>(from - less);
            });
        });
    });
    return dst;
}

template <Hat hat>
void onDevice(const DeviceCall& call) {
    deviceMorphology(call, hat == Hat::Top ? GreyMorphology::TopHat : GreyMorphology::BlackHat,
                     {squareOf(call.values.whole("size"))});
}

template <Hat hat>
void addCode(Listing& code, const Values& values, const Content& input) {
    requireCommonDepth(hat == Hat::Top ? "tophat" : "blackhat", input.shape.depth);
    code.note(hatOperation(hat).title);
    code.call("image", "morphologyEx", "image, @, cv2.MORPH_$1HAT, cv2.getStructuringElement(cv2.MORPH_RECT, ($2, $2))",
              {hat == Hat::Top ? "TOP" : "BLACK", valueText(values["size"])});
}

template <Hat hat>
Operation describe(const char* name, const char* title, const char* help) {
    return {
        .name = name,
        .title = title,
        .help = help,
        .parameters = {{.name = "size",
                        .title = "Size",
                        .help = "The side of the square. Make it wider than the objects to keep.",
                        .domain = Numbers{.range = {1, 4095}, .step = 1},
                        .standard = 51.0,
                        .slider = {3, 301},
                        .sliderStep = 2}},
        .gives = differencesOf,
        .noData = NoDataRule::Filled,
        .advise = adviseOddSize,
        .presentation = presented(
            {.synonyms =
                 hat == Hat::Top
                     ? "background subtract subtraction rolling ball flatten shading illumination uneven lighting white"
                     : "background subtract subtraction shading illumination uneven lighting dark bottom",
             .code = addCode<hat>}),
        .onHost = onHost<hat>,
        .onDevice = onDevice<hat>,
        .countWrong = [](const Image& src, const Values& values, const Image& result) {
            return numericDifference(result, onHost<hat>({src, values}), 0).pixels;
        }};
}

} // namespace

Operation hatOperation(Hat hat) {
    return hat == Hat::Top
               ? describe<Hat::Top>("tophat", "Top-hat", "Takes an uneven background away from under bright objects.")
               : describe<Hat::Black>(
                     "blackhat", "Black-hat",
                     "Takes an uneven background away from under dark objects, which come out bright.");
}

} // namespace umatscope
