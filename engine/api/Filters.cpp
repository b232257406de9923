#include "engine/api/FunctionRun.h"
#include "engine/api/Functions.h"
#include "engine/ops/blur/Blur.h"
#include "engine/ops/extremes/GreyMorphology.h"
#include "engine/ops/threshold/HostThreshold.h"
#include "engine/recipe/OperationTable.h"

#include <cmath>

namespace umatscope::likecv {
namespace {

/// OpenCV orders NaN in another way at each vector width, so floats are left to it.
bool isNarrowInteger(Depth depth) {
    return depth == Depth::U8 || depth == Depth::U16 || depth == Depth::S16;
}

/// An element as OpenCV takes it. Its taps are listed only on demand, since a large box needs none.
struct GivenElement {
    /// Nothing for an element or an anchor that OpenCV would refuse or treat in a way of its own.
    static std::optional<GivenElement> of(const UMatScopeImage* given, int anchorX, int anchorY, int iterations) {
        constexpr int widest = 4095;
        const std::optional<CallerImage> image = given != nullptr ? std::optional(CallerImage(given)) : std::nullopt;
        const Shape shape = image ? image->shape() : Shape{3, 3};
        const int left = anchorX == -1 ? shape.width / 2 : anchorX;
        const int top = anchorY == -1 ? shape.height / 2 : anchorY;
        if (shape != Shape{shape.width, shape.height} || (image && image->isOnDevice()) ||
            !shape.contains({left, top, 1, 1}) || shape.pixels() == 1 || iterations < 1 ||
            std::int64_t{iterations} * std::max(shape.width, shape.height) > widest ||
            (!image && (left != 1 || top != 1)))
            return std::nullopt;
        const Image pixels = image ? image->pixels() : Image();
        const GivenElement element{pixels,
                                   {-left, -top, shape.width, shape.height},
                                   iterations,
                                   image ? countAbove(pixels, 0) : shape.pixels()};
        return element.taps > 0 ? std::optional(element) : std::nullopt;
    }

    bool isBox() const { return std::cmp_equal(taps, box.width * box.height); }

    /// For an element that fills its box: the one box that does all its iterations.
    Element asOneBox() const {
        return {{iterations * box.x, iterations * box.y, iterations * (box.width - 1) + 1,
                 iterations * (box.height - 1) + 1}};
    }

    Element asTaps() const {
        Element element{box, {}, iterations};
        for (int y = 0; y < box.height; ++y) {
            for (int x = 0; x < box.width; ++x) {
                if (pixels.empty() || pixels.row<std::uint8_t>(y)[x] != 0)
                    element.taps.insert(element.taps.end(), {1.0 * (box.y + y), 1.0 * (box.x + x)});
            }
        }
        return element;
    }

    /// It is empty for OpenCV's default, a full square of 3.
    Image pixels;
    Rect box;
    int iterations = 1;
    /// The number of its pixels that are not 0.
    std::size_t taps = 0;
};

} // namespace

bool gaussianBlur(const CallerImage& src, const UMatScopeImage* dst, int width, int height, double sigmaX,
                  double sigmaY, int border) {
    constexpr int widest = 1501;
    const Depth depth = src.shape().depth;
    const int rule = border & ~borderIsolated;
    const double sigma = std::max(sigmaX, 0.0);
    const bool followsSigma = width == 0 && sigma > 0 && sigma < 180;
    const int size = followsSigma ? blurWindow(sigma, depth) : width;
    // On 16 bits our sums are floats, and OpenCV's are not.
    if ((depth != Depth::U8 && !isFloat(depth)) || width != height || !std::isfinite(sigmaX) ||
        (!(sigmaY <= 0) && sigmaY != sigmaX) || size < 3 || size % 2 == 0 || size > widest ||
        (rule != borderReflect101 && rule != borderReplicate) || (src.isRegion() && rule == border))
        return false;
    Step step{findOperation("blur"), {{"sigma", sigma}, {"size", 1.0 * size}}};
    if (rule == borderReplicate)
        step.values.set("replicates", 1.0);
    return runFunction(
        src, dst,
        {(depth == Depth::F64 ? 0.05 : 0.017) * size, size >= 21 && (depth != Depth::U8 || src.shape().channels == 1)},
        {}, [&](FunctionRun& run) { return (depth != Depth::F64 || run.backend().info().hasFp64) && run.run(step); });
}

bool medianBlur(const CallerImage& src, const UMatScopeImage* dst, int size) {
    const Shape& shape = src.shape();
    const bool isLarge = size > 5;
    if (!isNarrowInteger(shape.depth) || size < 3 || size % 2 == 0 || size > 255 ||
        (isLarge && (shape.depth != Depth::U8 || shape.channels == 2)))
        return false;
    const Step step{findOperation("median"), {{"size", 1.0 * size}}};
    return runFunction(src, dst,
                       {isLarge     ? 30
                        : size == 5 ? 1.2
                                    : 0.15,
                        size > 3 || src.isOnDevice(), !isLarge},
                       {}, [&](FunctionRun& run) { return run.run(step); });
}

bool morphology(const CallerImage& src, const UMatScopeImage* dst, int operation, const UMatScopeImage* element,
                int anchorX, int anchorY, int iterations, int border) {
    // Up to so many taps, one launch for each pass is faster on a GPU than a box's four.
    constexpr std::size_t fewTaps = 49;
    const std::optional<GivenElement> given = GivenElement::of(element, anchorX, anchorY, iterations);
    const int rule = border & ~borderIsolated;
    if (!given || !isNarrowInteger(src.shape().depth) || operation < 0 ||
        operation > static_cast<int>(GreyMorphology::BlackHat))
        return false;
    const std::size_t taps = given->taps;
    const bool isBox = given->isBox();
    // A later pass of OpenCV reads the neighbours of its result too.
    const bool readsNeighbours = rule == border && (src.isRegion() || (dst != nullptr && dst->isRegion != 0));
    if (readsNeighbours || (rule != borderConstant && (rule != borderReplicate || !isBox)))
        return false;
    const auto kind = static_cast<GreyMorphology>(operation);
    const Element box = given->asOneBox();
    const double reads = isBox ? box.box.width + box.box.height : static_cast<double>(taps) * iterations;
    const double passNs = (0.08 + 0.008 * reads) * static_cast<double>(sampleBytes(src.shape().depth));
    const Rect& reach = given->box;
    const bool isSmall = iterations == 1 && border == borderConstant && reach.width + reach.height <= 14 &&
                         reach.x == -(reach.width / 2) && reach.y == -(reach.height / 2);
    const Gain gain{kind < GreyMorphology::Open ? passNs : 2 * passNs,
                    (isBox && reads >= 60) || (isSmall && src.isOnDevice()), isSmall};
    return runFunction(src, dst, gain, {}, [&](FunctionRun& run) {
        const bool takesBox = isBox && (taps * iterations > fewTaps || run.backend().info().kind == DeviceKind::Cpu);
        return run.run(greyMorphologyStep(kind, takesBox ? box : given->asTaps()));
    });
}

} // namespace umatscope::likecv
