#include "engine/userkernel/checking/CheckedKernel.h"

#include "engine/base/Text.h"

#include <fmt/format.h>

namespace umatscope {

bool CheckedKernel::has(KernelProblem::Kind kind) const {
    return std::ranges::count(problems, kind, &KernelProblem::kind) > 0;
}

void CheckedKernel::add(const KernelProblem& problem) {
    const auto known = std::ranges::find_if(problems, [&](const KernelProblem& each) {
        return each.kind == problem.kind && (each.line == problem.line || problem.line == 0);
    });
    if (known == problems.end())
        problems.push_back(problem);
    else if (known->areas.empty() && problem.line > 0)
        known->areas = problem.areas;
}

void CheckedKernel::leaveOut(const std::string& sentence) {
    if (std::ranges::count(leftOut, sentence) == 0)
        leftOut.push_back(sentence);
}

std::string CheckedKernel::verdict() const {
    std::vector<std::string> tried;
    if (items > 0)
        tried.push_back(fmt::format("in {}{} work-item{}", isFinished && items > 1 ? "all " : "",
                                    fmt::group_digits(items), items > 1 ? "s" : ""));
    for (const std::string& each : alsoTried)
        tried.push_back("on " + each);
    const std::string found = problems.empty() ? "no problems" : counted(problems.size(), "problem");
    if (!isFinished)
        return tried.empty() && problems.empty()
                   ? "unfinished, and nothing is known"
                   : trimmed(fmt::format("unfinished, with {} {}", found, listText(tried, "and")));
    return fmt::format("{} {}{}", found, listText(tried, "and"),
                       leftOut.empty() ? "" : ", apart from what was left out");
}

std::string_view CheckedKernel::scope() {
    return "Check looks for stray reads and writes, overflows, divisions by zero, new NaNs, undefined sampling, races, "
           "unset values and missed barriers, with the present values of the sliders.";
}

} // namespace umatscope
