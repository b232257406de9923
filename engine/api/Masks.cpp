#include "engine/api/FunctionRun.h"
#include "engine/api/Functions.h"
#include "engine/base/Parallel.h"
#include "engine/ops/objects/DeviceObjects.h"
#include "engine/ops/objects/Numbering.h"
#include "engine/ops/split/Split.h"
#include "engine/recipe/OperationTable.h"

#include <cmath>

namespace umatscope::likecv {
namespace {

/// Within these sides, a double holds every sum of coordinates, and no distance is cut short.
bool isPlainMask(const Shape& shape) {
    return shape.depth == Depth::U8 && shape.channels == 1 && std::max(shape.width, shape.height) <= 32768;
}

void takeStats(const Table& objects, const OpenCvNumbering& numbering, const Shape& shape, Components& found) {
    found.stats.resize(5 * (objects.size + 1));
    found.centroids.resize(2 * (objects.size + 1));
    const auto put = [&](std::size_t id, const Object& object) {
        const auto [left, top, width, height] = object.box;
        std::ranges::copy(std::array{left, top, width, height, static_cast<int>(object.area)}, &found.stats[5 * id]);
        std::ranges::copy(std::array{object.x, object.y}, &found.centroids[2 * id]);
    };
    inBands(static_cast<int>(objects.size), 256, [&](int first, int end) {
        for (int row = first; row < end; ++row)
            put(numbering.ids[row], objectAt(objects, row));
    });
    // The background has what the objects leave of the whole image's sums.
    auto area = static_cast<double>(shape.pixels());
    double x = area * (shape.width - 1) / 2;
    double y = area * (shape.height - 1) / 2;
    for (std::size_t id = 1; id <= objects.size; ++id) {
        const double pixels = found.stats[5 * id + 4];
        area -= pixels;
        // Adding 2^52 rounds to a whole number without a call.
        x -= (pixels * found.centroids[2 * id] + 0x1p52) - 0x1p52;
        y -= (pixels * found.centroids[2 * id + 1] + 0x1p52) - 0x1p52;
    }
    put(0, {static_cast<std::uint64_t>(area), x / area, y / area, numbering.background});
}

/// The share of all pixels that an erosion of that size leaves.
double shareLeftBy(int size, FunctionRun& run) {
    const Shape& shape = run.source().shape();
    const Step erosion{findOperation("erode"), {{"size", 1.0 * size}}};
    const StepResult left = run.backend().run({.step = erosion,
                                               .input = run.source(),
                                               .stepInput = {{.shape = shape, .maskValue = 1}},
                                               .mayStayPacked = true});
    return static_cast<double>(*run.backend().countPacked(*left.plane)) / static_cast<double>(shape.pixels());
}

} // namespace

bool connectedComponents(const CallerImage& src, const UMatScopeImage* dst, int connectivity, Components& found) {
    if (!isPlainMask(src.shape()) || (connectivity != 4 && connectivity != 8))
        return false;
    const auto joined = static_cast<Connectivity>(connectivity);
    const auto work = [&](const DeviceCall& call) {
        auto& labels = call.states.get<DeviceLabels>();
        std::function<OpenCvNumbering()> numbered;
        std::function<Table()> measured;
        const auto fits = [&](const StepResult::Completion& complete) { return complete(call.result); };
        // The work repeats if the room that the last call needed is too small for this one.
        do {
            labels.label(call, {}, joined, DeviceLabels::Counting::Later);
            numbered = numberAsOpenCv(call, labels, joined);
            if (found.wantsStats)
                measured = call.states.get<DeviceObjects>().measure(call.cache, labels, call.src());
            call.device().recorder().settle();
        } while (!std::ranges::all_of(std::exchange(call.result.completions, {}), fits));
        found.count = static_cast<int>(labels.counts()->objects) + 1;
        const OpenCvNumbering numbering = numbered();
        // Each version of OpenCV has other stats for a background without pixels.
        if (found.wantsStats && numbering.background == Rect())
            return false;
        writeIds(call, labels, joined == Connectivity::Corners ? std::span(numbering.ids) : std::span<std::uint32_t>());
        if (found.wantsStats)
            takeStats(measured(), numbering, src.shape(), found);
        return true;
    };
    return runFunction(src, dst, {found.wantsStats ? 2 : 0.7, found.wantsStats}, Depth::S32, [&](FunctionRun& run) {
        // On a CPU we take longer than OpenCV once many pixels lie at the rims of objects, as in noise.
        return (!run.isCloseRace() || run.selectedShare() - shareLeftBy(3, run) < 0.15) &&
               run.withCall(idsStep(joined), work);
    });
}

bool distanceTransform(const CallerImage& src, const UMatScopeImage* dst, int distanceType, int maskSize) {
    constexpr int euclidean = 2;
    constexpr int precise = 0;
    if (!isPlainMask(src.shape()) || distanceType != euclidean || maskSize != precise)
        return false;
    return runFunction(src, dst, {1.6, true}, Depth::F32, [&](FunctionRun& run) {
        // Without a zero there is no distance, and each version of OpenCV gives another number. On a CPU we take longer
        // than OpenCV once many pixels lie deep within the objects.
        return run.selectedShare() < 1 && (!run.isCloseRace() || shareLeftBy(33, run) < 0.02) &&
               run.run(distanceStep());
    });
}

} // namespace umatscope::likecv
