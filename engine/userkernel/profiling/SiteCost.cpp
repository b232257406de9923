#include "engine/userkernel/profiling/SiteCost.h"

#include "engine/base/Statistics.h"

#include <set>

namespace umatscope {
namespace {

/// The slots of one site in one warp.
using Warp = std::array<LogSlot, warpItems>;

void addAccesses(SiteCost& cost, const std::vector<Warp>& warps) {
    std::vector<double> strides;
    std::vector<double> ownStrides;
    std::vector<double> places;
    for (const Warp& warp : warps) {
        for (std::size_t lane = 0; lane < warp.size(); ++lane) {
            const LogSlot& slot = warp.at(lane);
            if (slot.visits == 0)
                continue;
            cost.bytes += static_cast<double>(slot.bytes()) * slot.visits;
            cost.object = slot.object();
            places.push_back(slot.offset());
            ownStrides.push_back(slot.visits > 1 ? std::abs(slot.offset(1) - slot.offset()) : 0);
            if (lane > 0 && warp.at(lane - 1).visits > 0 && warp.at(lane - 1).object() == slot.object())
                strides.push_back(std::abs(slot.offset() - warp.at(lane - 1).offset()));
        }
    }
    cost.visitors = places.size();
    cost.ownStride = places.empty() ? 0 : median(ownStrides);
    std::ranges::sort(places);
    cost.places = places.size() - std::ranges::unique(places).size();
    if (strides.empty())
        return;
    cost.stride = median(strides);
    cost.regularShare =
        static_cast<double>(std::ranges::count(strides, *cost.stride)) / static_cast<double>(strides.size());
}

/// Only the first 64 decisions of a work-item are known, and they stand for the rest.
bool addDecisions(SiteCost& cost, const Warp& warp) {
    const std::uint32_t most = std::ranges::max(warp, {}, &LogSlot::visits).visits;
    const std::uint32_t known = std::min(most, 64U);
    bool parts = false;
    for (std::uint32_t visit = 0; visit < known; ++visit) {
        double taking = 0;
        double passing = 0;
        for (const LogSlot& slot : warp)
            ((slot.payload >> visit & 1U) != 0 ? taking : passing) += slot.visits > visit ? 1 : 0;
        if (taking > 0 && passing > 0) {
            parts = true;
            cost.waitsForBody += passing * most / known;
            cost.waitsForElse += taking * most / known;
        }
    }
    for (const LogSlot& slot : warp)
        cost.taken += slot.detail;
    return parts;
}

/// `entries` counts how often each work-item has come to the loop.
bool addRounds(SiteCost& cost, const Warp& warp, const Warp& entries) {
    const std::uint32_t most = std::ranges::max(warp, {}, &LogSlot::visits).visits;
    const double before = cost.waitsForBody;
    for (std::size_t lane = 0; lane < warp.size(); ++lane)
        cost.waitsForBody += entries.at(lane).visits > 0 ? most - warp.at(lane).visits : 0;
    cost.taken = cost.visits;
    return cost.waitsForBody > before;
}

bool addCases(SiteCost& cost, const Warp& warp) {
    std::set<std::uint64_t> ways;
    double visits = 0;
    for (const LogSlot& slot : warp) {
        visits += slot.visits;
        if (slot.visits > 0)
            ways.insert(slot.payload);
    }
    cost.waitsForBody += ways.empty() ? 0 : visits * static_cast<double>(ways.size() - 1);
    cost.taken = cost.visits;
    return ways.size() > 1;
}

void addSplits(SiteCost& cost, Site::Kind kind, const std::vector<Warp>& warps, const std::vector<Warp>& entries) {
    double reaching = 0;
    for (std::size_t i = 0; i < warps.size(); ++i) {
        reaching += std::ranges::any_of(warps[i], &LogSlot::visits) ? 1 : 0;
        const bool parts = kind == Site::Kind::Branch  ? addDecisions(cost, warps[i])
                           : kind == Site::Kind::Round ? addRounds(cost, warps[i], entries.at(i))
                                                       : addCases(cost, warps[i]);
        cost.splitShare += parts ? 1 : 0;
    }
    cost.splitShare /= std::max(1.0, reaching);
}

bool isSameInAll(const std::vector<Warp>& warps) {
    std::set<std::uint64_t> hashes;
    std::size_t visitors = 0;
    for (const Warp& warp : warps) {
        for (const LogSlot& slot : warp) {
            if (slot.visits > 0 && ++visitors > 0 && hashes.insert(slot.payload).second && hashes.size() > 1)
                return false;
        }
    }
    return visitors > warpItems;
}

} // namespace

Sample sampleOf(const std::vector<Site>& sites, std::span<const LogSlot> slots) {
    Sample sample;
    const std::size_t items = sites.empty() ? 0 : slots.size() / sites.size();
    for (std::size_t item = 0; item < items; ++item)
        sample.items += std::ranges::any_of(slots.subspan(item * sites.size(), sites.size()), &LogSlot::visits) ? 1 : 0;
    std::vector<Warp> warps(items / warpItems);
    std::vector<Warp> entries;
    for (const Site& site : sites) {
        const std::size_t index = sample.sites.size();
        SiteCost& cost = sample.sites.emplace_back();
        for (std::size_t item = 0; item < items; ++item) {
            const LogSlot& slot = slots[item * sites.size() + index];
            warps[item / warpItems].at(item % warpItems) = slot;
            cost.visits += slot.visits;
        }
        if (site.maySplit())
            addSplits(cost, site.kind, warps, entries);
        else if (site.kind == Site::Kind::Statement)
            entries = warps;
        else if (site.kind == Site::Kind::Access || site.kind == Site::Kind::Pixel)
            addAccesses(cost, warps);
        cost.isSameInAll = site.kind == Site::Kind::Math && isSameInAll(warps);
        for (double* sum : {&cost.visits, &cost.taken, &cost.waitsForBody, &cost.waitsForElse, &cost.bytes})
            *sum /= static_cast<double>(std::max<std::size_t>(1, sample.items));
    }
    return sample;
}

} // namespace umatscope
