#pragma once

#include "engine/userkernel/checking/WrongItems.h"

namespace umatscope {

/// What Check has found in one step, and how far it has looked.
struct CheckedKernel {
    /// By their lines.
    std::vector<KernelProblem> problems;
    /// Of the first pass that goes wrong on the user's own image. Null if none does.
    std::shared_ptr<const WrongItems> wrongItems;
    std::vector<Rect> wrongAreas;
    /// The work-items of the user's own image or capture that have run to their end.
    std::uint64_t items = 0;
    /// What else has run, such as "a small image of odd size".
    std::vector<std::string> alsoTried;
    /// No search has failed or run out of time.
    bool isFinished = true;
    /// In sentences: what was not looked for, and why.
    std::vector<std::string> leftOut;
    /// In sentences: what looks like a mistake, and does no harm here.
    std::vector<std::string> notices;

    bool has(KernelProblem::Kind kind) const;
    /// Keeps the first of each kind on each line, with the first areas. One without a line is kept only if its kind is
    /// new.
    void add(const KernelProblem& problem);
    void leaveOut(const std::string& sentence);
    /// Such as "no problems in all 262,144 work-items, and on a small image of odd size".
    std::string verdict() const;
    /// A sentence that names the mistakes that were looked for.
    static std::string_view scope();
};

} // namespace umatscope
