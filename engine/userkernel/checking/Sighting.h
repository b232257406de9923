#pragma once

#include "engine/chain/KernelProblem.h"

namespace umatscope {

/// One kind of mistake that a copy of a kernel has reported on one line.
struct Sighting {
    KernelProblem::Kind kind = KernelProblem::Kind::ReadOutside;
    int line = 0;
    WorkItem item{};
    std::uint64_t count = 0;
    /// Without a full stop.
    std::string text;
    /// The place of the argument whose buffer it concerns, or -1.
    int argument = -1;
    bool isInGlobalMemory = false;

    static void fields(auto& self, auto& archive) {
        archive(self.kind, self.line, self.item, self.count, self.text, self.argument, self.isInGlobalMemory);
    }
};

/// What one launch of all work-items has shown.
struct SearchResult {
    std::vector<Sighting> sightings;
    /// The work-items along each axis, and the first of them.
    NdRange::Sizes sizes{};
    WorkItem first{};
    /// One byte for each work-item in reading order, which is 0 unless it made a mistake. Empty if none did.
    std::string marks;
    /// In sentences: what looks like a mistake and does no harm, and what could not be followed.
    std::vector<std::string> notices;
    std::vector<std::string> unfollowed;
    /// The share of shared memory in which races and unset values were looked for.
    double watchedShare = 1;

    static void fields(auto& self, auto& archive) {
        archive(self.sightings, self.sizes, self.first, self.marks, self.notices, self.unfollowed, self.watchedShare);
    }
};

} // namespace umatscope
