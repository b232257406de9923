#include "engine/ops/objects/Score.h"

#include "engine/ops/objects/Geometry.h"
#include "engine/ops/objects/HostObjects.h"
#include "engine/platform/Error.h"

#include <cmath>
#include <fmt/format.h>
#include <map>
#include <numeric>
#include <unordered_map>

namespace umatscope {
namespace {

template <class T>
void addTrueRuns(const Image& image, int y, std::map<std::vector<double>, std::uint32_t>& ids,
                 std::vector<ObjectRun>& runs) {
    const auto pixelAt = [row = image.row<T>(y), channels = static_cast<std::size_t>(image.channels())](int x) {
        return row.subspan(x * channels, channels);
    };
    for (int left = 0, end = 1; left < image.width(); left = end++) {
        const auto value = pixelAt(left);
        while (end < image.width() && std::ranges::equal(pixelAt(end), value))
            ++end;
        if (std::ranges::count(value, T{}) != std::ssize(value))
            runs.push_back({ids.try_emplace({value.begin(), value.end()}, ids.size()).first->second, y, left, end});
    }
}

std::vector<double> areasOf(const std::vector<ObjectRun>& runs, std::size_t objects) {
    std::vector<double> areas(objects);
    for (const ObjectRun& run : runs)
        areas[run.object] += run.end - run.left;
    return areas;
}

/// The pixels that each pair of objects shares. The key holds the found object in its upper half.
std::unordered_map<std::uint64_t, double> overlapsOf(const std::vector<ObjectRun>& foundRuns,
                                                     const std::vector<ObjectRun>& trueRuns) {
    std::unordered_map<std::uint64_t, double> overlaps;
    for (auto ours = foundRuns.begin(), theirs = trueRuns.begin();
         ours != foundRuns.end() && theirs != trueRuns.end();) {
        const int shared = std::min(ours->end, theirs->end) - std::max(ours->left, theirs->left);
        if (ours->y == theirs->y && shared > 0)
            overlaps[std::uint64_t{ours->object} << 32 | theirs->object] += shared;
        ++(std::pair(ours->y, ours->end) < std::pair(theirs->y, theirs->end) ? ours : theirs);
    }
    return overlaps;
}

} // namespace

Truth Truth::of(const Image& image, const Image& noDataMask, Connectivity connectivity) {
    Truth truth{.noDataMask = noDataMask};
    std::map<std::vector<double>, std::uint32_t> ids;
    visitDepth(image.depth(), [&]<class T>(T) {
        for (int y = 0; y < image.height(); ++y)
            addTrueRuns<T>(image, y, ids, truth.runs);
    });
    HostMask mask(image.width(), image.height());
    for (const auto& [object, y, left, end] : truth.runs)
        std::ranges::fill(mask.pixels().subspan(static_cast<std::size_t>(y) * image.width() + left, end - left), 1);
    truth.mask = mask.toImage(Depth::U8, 255);
    truth.objects = ids.size();
    if (ids.size() == 1) {
        const HostLabels labels = HostLabels::of(mask, connectivity);
        truth.runs = labels.runs();
        truth.objects = labels.count;
    }
    return truth;
}

void Truth::requireSizeOf(const Shape& image) const {
    if (mask.width() != image.width || mask.height() != image.height)
        throw Error(fmt::format("the truth is {} x {}, and the image {} x {}", mask.width(), mask.height(), image.width,
                                image.height));
}

Score scoreOf(const Table& found, const Truth& truth, const Image& noDataMask) {
    const std::vector<ObjectRun> trueRuns = validPartsOf(truth.runs, noDataMask);
    const std::vector<ObjectRun> foundRuns = validPartsOf(found.runs.all, truth.noDataMask);
    const std::vector<double> foundAreas = areasOf(foundRuns, found.size);
    const std::vector<double> trueAreas = areasOf(trueRuns, truth.objects);

    double hits = 0;
    std::size_t matched = 0;
    // For each found object: how many true ones lie mostly in it, and whether one of them is its match.
    std::vector<std::pair<std::size_t, bool>> holdings(found.size);
    for (const auto& [pair, shared] : overlapsOf(foundRuns, trueRuns)) {
        const double trueArea = trueAreas[pair & UINT32_MAX];
        auto& [held, hasMatch] = holdings[pair >> 32];
        hits += shared;
        held += 2 * shared > trueArea ? 1 : 0;
        if (3 * shared > foundAreas[pair >> 32] + trueArea) {
            hasMatch = true;
            ++matched;
        }
    }
    std::size_t merged = 0;
    std::size_t explained = 0;
    for (const auto& [held, hasMatch] : holdings) {
        merged += held > 1 ? held - (hasMatch ? 1 : 0) : 0;
        explained += held > 1 || hasMatch ? 1 : 0;
    }
    const double selected = std::reduce(foundAreas.begin(), foundAreas.end());
    const double expected = std::reduce(trueAreas.begin(), trueAreas.end());
    const std::size_t trueObjects = truth.objects - std::ranges::count(trueAreas, 0.0);
    const std::size_t foundObjects = found.size - std::ranges::count(foundAreas, 0.0);
    // To find nothing where there is nothing is right.
    const auto shareOf = [&](double part, double whole) {
        return whole > 0 ? part / whole : selected + expected == 0 ? 1.0 : 0.0;
    };
    return {shareOf(2 * hits, selected + expected),
            shareOf(hits, selected),
            shareOf(hits, expected),
            shareOf(2 * static_cast<double>(matched), static_cast<double>(foundObjects + trueObjects)),
            matched,
            merged,
            trueObjects - matched - merged,
            foundObjects - explained};
}

} // namespace umatscope
