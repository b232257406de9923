#pragma once

#include "engine/userkernel/instrument/InstrumentLog.h"
#include "engine/userkernel/instrument/Site.h"

#include <span>

namespace umatscope {

/// What the sampled work-items did at one site. Counts are means for one work-item.
struct SiteCost {
    double visits = 0;
    /// Of a branch: how often its condition held.
    double taken = 0;
    /// Of a branch or a loop: the share of the warps that part there, and how often a work-item waits while others of
    /// its warp run the body or the else.
    double splitShare = 0;
    double waitsForBody = 0;
    double waitsForElse = 0;

    // These are of an access, by each work-item's first visit.
    double bytes = 0;
    std::size_t object = 0;
    std::optional<double> stride;
    /// The share of the pairs of neighbours that lie exactly so far apart.
    double regularShare = 0;
    /// The median distance from a work-item's first visit to its second.
    double ownStride = 0;
    std::size_t places = 0;
    std::size_t visitors = 0;

    /// Of a costly function: all work-items got the same results from it.
    bool isSameInAll = false;
};

struct Sample {
    std::size_t items = 0;
    std::vector<SiteCost> sites;
};

/// `slots` has one for each site of each work-item of whole warps. A work-item that has visited no site is not counted.
Sample sampleOf(const std::vector<Site>& sites, std::span<const LogSlot> slots);

} // namespace umatscope
