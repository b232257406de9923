#include "engine/api/FunctionRun.h"
#include "engine/api/Functions.h"
#include "engine/ops/automatic/AutoThresh.h"
#include "engine/ops/local/LocalAsOpenCv.h"
#include "engine/platform/System.h"
#include "engine/recipe/OperationTable.h"

#include <cfloat>
#include <cmath>
#include <numeric>

namespace umatscope::likecv {
namespace {

constexpr int threshOtsu = 8;
constexpr int threshTriangle = 16;

/// Beyond this, OpenCV's rounding to an int overflows. NaN fails it too.
bool fitsInt(double value) {
    return std::abs(value) < 1e9;
}

/// OpenCV keeps a running share and mean in doubles, and passes over a class that is very small. Among splits that tie
/// or nearly tie, its roundings decide, so its answer can differ from the exact one.
int otsuInDoubles(const std::vector<std::uint64_t>& counts) {
    const double each = 1 / static_cast<double>(std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}));
    double whole = 0;
    for (int bin = 0; bin < std::ssize(counts); ++bin)
        whole += bin * static_cast<double>(counts[bin]);
    whole *= each;
    double share = 0;
    double mean = 0;
    std::pair best(0.0, 0);
    for (int bin = 0; bin < std::ssize(counts) && 1 - share >= FLT_EPSILON; ++bin) {
        const double part = static_cast<double>(counts[bin]) * each;
        mean *= share;
        share += part;
        if (std::min(share, 1 - share) < FLT_EPSILON)
            continue;
        mean = (mean + bin * part) / share;
        const double gap = mean - (whole - share * mean) / (1 - share);
        if (const double score = share * (1 - share) * gap * gap; score > best.first)
            best = {score, bin};
    }
    return best.second;
}

std::string typeName(int type) {
    return std::string(name(static_cast<ThresholdType>(type)));
}

} // namespace

bool threshold(const CallerImage& src, const UMatScopeImage* dst, double maxval, int type, double& thresh) {
    const Shape& shape = src.shape();
    const int method = type & ~7;
    const bool isOtsu = method == threshOtsu;
    if ((!isOtsu && method != threshTriangle) || (type & 7) >= std::ssize(allThresholdTypes) || shape.channels > 1 ||
        (shape.depth != Depth::U8 && (shape.depth != Depth::U16 || !isOtsu)) || !fitsInt(maxval) ||
        shape.samples() > INT_MAX)
        return false;
    // Going through 65536 bins takes longer than a small image does.
    const bool isSmall = shape.depth == Depth::U16 && shape.samples() < 4 << 20;
    return runFunction(src, dst, {isSmall ? 0 : 0.6, false}, {}, [&](FunctionRun& run) {
        const Histogram histogram = run.backend().histogram(run.source(), {0, 0, shape.width, shape.height});
        const std::optional<int> bin = binOf(*findAutoMethod(isOtsu ? "otsu" : "triangle"), histogram);
        if (!bin || *bin < 0 || *bin >= limits(shape.depth).highest ||
            (isOtsu && *bin != otsuInDoubles(histogram.counts)))
            return false;
        thresh = *bin;
        const Step step{&thresholdOperation(),
                        {{key::type, typeName(type & 7)}, {key::thresh, thresh}, {key::maxval, maxval}}};
        return run.run(run.tuned(step));
    });
}

bool adaptiveThreshold(const CallerImage& src, const UMatScopeImage* dst, double maxval, int method, int type,
                       int blockSize, double offset) {
    // OpenCV scales a box's sum in floats, which in a wider window can round to the other side.
    constexpr int widestExactMean = 127;
    // Up to here the weights are whole 256ths, and no product is rounded.
    constexpr int widestExactGaussian = 9;
    const bool isGaussian = method == 1;
    const bool isRounded = isGaussian && blockSize > widestExactGaussian;
    if (src.shape().depth != Depth::U8 || src.shape().channels > 1 || (method != 0 && !isGaussian) ||
        (type != 0 && type != 1) || blockSize < 3 || blockSize % 2 == 0 ||
        blockSize > (isGaussian ? 1023 : widestExactMean) || maxval < 0 || !fitsInt(maxval) || !fitsInt(offset) ||
        (isRounded && !thisSystem.fusesProducts()))
        return false;
    const Step step{findOperation("local"),
                    {{"local", isGaussian ? "gaussian" : "mean"},
                     {key::type, typeName(type)},
                     {"window", 1.0 * blockSize},
                     {"offset", offset},
                     {key::maxval, maxval}}};
    return runFunction(src, dst, {isGaussian ? 2 + 0.1 * blockSize : 1.5, true}, {}, [&](FunctionRun& run) {
        return run.run(isRounded ? roundingAsOpenCv(run.tuned(step)) : run.tuned(step));
    });
}

} // namespace umatscope::likecv
