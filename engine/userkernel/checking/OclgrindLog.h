#pragma once

#include "engine/chain/KernelProblem.h"

#include <set>

namespace umatscope {

/// All of Oclgrind's reports of one kind on one line.
struct Complaint {
    KernelProblem::Kind kind = KernelProblem::Kind::ReadOutside;
    int line = 0;
    std::uint64_t count = 0;
    std::set<WorkItem> items;
    /// Such as "local memory". Empty for a global buffer.
    std::string memory;
    /// Of a race: the other access's line.
    int otherLine = 0;
    bool isMisaligned = false;
};

struct OclgrindLog {
    std::vector<Complaint> complaints;
    /// Why the simulation has ended early, or a report that fits no kind. Empty if there is neither.
    std::string failure;
    bool hasTimedOut = false;

    /// A group stands for its first work-item, which needs the local size. Any text is safe to read.
    static OclgrindLog of(std::string_view text, const NdRange::Sizes& local);
};

} // namespace umatscope
