#include "engine/ops/blur/Blur.h"

#include "engine/ops/Presentation.h"
#include <numeric>

namespace umatscope {
namespace {

/// A device may fuse a product with a sum, and so round differently.
std::size_t countWrong(const Image& src, const Values& values, const Image& result) {
    const Range range = finiteRange(src);
    const double rounding = (src.depth() == Depth::F64 ? 1e-13 : 1e-5) * std::max(-range.lowest, range.highest);
    const double allowed = isFloat(src.depth()) ? rounding : src.depth() == Depth::U8 ? 0 : 1;
    return numericDifference(result, hostBlur(src, values, {}), allowed).pixels;
}

} // namespace

Operation blurOperation() {
    return {.name = "blur",
            .title = "Gaussian blur",
            .help = "Smooths noise, as cv::GaussianBlur does.",
            .parameters = {{.name = "sigma",
                            .title = "Sigma",
                            .help = "The standard deviation of the Gaussian, in pixels.",
                            .domain = Numbers{.range = {0, 250}, .excludesLowest = true},
                            .standard = 2.0,
                            .slider = {0.1, 20},
                            .sliderStep = 0.1}},
            .noData = NoDataRule::Filled,
            .needsDoubles = blursInDoubles,
            .presentation = presented({.synonyms = "blur smooth soften denoise noise filter lowpass gaussianblur",
                                       .code =
                                           [](Listing& code, const Values& values, const Content& input) {
                                               requireCommonDepth("blur", input.shape.depth);
                                               code.note("Gaussian blur");
                                               code.call("image", "GaussianBlur", "image, @, (0, 0), $1",
                                                         {code.number(values.number("sigma"))});
                                           }}),
            .onHost = [](const HostCall& call) { return hostBlur(call.src, call.values, call.stop); },
            .onDevice = deviceBlur,
            .countWrong = countWrong};
}

std::vector<double> gaussianTaps(int window, double sigma) {
    // Up to 9 taps OpenCV uses these ratios in place of the formula, and the results have to match it.
    const std::array<std::vector<double>, 5> small{
        {{1}, {1, 2, 1}, {1, 4, 6, 4, 1}, {2, 7, 14, 18, 14, 7, 2}, {4, 13, 30, 51, 60, 51, 30, 13, 4}}};
    const int radius = window / 2;
    if (sigma == 0 && radius < std::ssize(small))
        return small.at(radius);
    sigma = sigma == 0 ? 0.3 * (radius - 1) + 0.8 : sigma;
    std::vector<double> taps;
    for (int distance = -radius; distance <= radius; ++distance)
        taps.push_back(distance == 0 ? 1 : std::exp(-0.5 * distance * distance / (sigma * sigma)));
    return taps;
}

int blurWindow(double sigma, Depth depth) {
    return static_cast<int>(std::nearbyint(sigma * (depth == Depth::U8 ? 6 : 8) + 1)) | 1;
}

std::vector<double> blurWeights(const Values& values, Depth depth) {
    const double sigma = values.number("sigma");
    const int radius = (values.has("size") ? values.whole("size") : blurWindow(sigma, depth)) / 2;
    std::vector<double> weights = gaussianTaps(2 * radius + 1, sigma);
    weights.erase(weights.begin(), weights.begin() + radius);
    const double sum = 2 * std::accumulate(weights.begin(), weights.end(), 0.0) - weights[0];
    std::ranges::transform(weights, weights.begin(), [sum](double weight) { return weight / sum; });
    if (depth != Depth::U8 && depth != Depth::U16)
        return weights;

    // On these OpenCV's weights are whole 256ths or 65536ths. Rounding the running sum from the rim inwards gives
    // the same ones.
    const double parts = limits(depth).highest + 1;
    double exact = 0;
    double rounded = 0;
    for (int distance = radius; distance > 0; --distance) {
        exact += weights[distance];
        weights[distance] = std::nearbyint(parts * exact) / parts - rounded;
        rounded += weights[distance];
    }
    weights[0] = 1 - 2 * rounded;
    return weights;
}

} // namespace umatscope
