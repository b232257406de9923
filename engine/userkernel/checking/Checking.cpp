#include "engine/userkernel/checking/Checking.h"

#include "engine/base/Text.h"
#include "engine/userkernel/checking/Searching.h"

#include <fmt/format.h>

namespace umatscope {

CheckedKernel checkKernel(Engine& engine, const Request& request) {
    CheckedKernel checked;
    withKernelOf(engine, request,
                 [&](HelpedKernel& kernel) { checked = (request.source.capture ? checkReplay : checkPasses)(kernel); });
    std::ranges::stable_sort(checked.problems, {}, &KernelProblem::line);
    return checked;
}

std::vector<KernelProblem> quickCheckKernel(Engine& engine, const Request& request, const Report& report) {
    std::vector<KernelProblem> problems;
    if (report.userKernel() == nullptr || request.source.capture)
        return problems;
    if (const std::size_t stray = report.userKernel()->strayBytes; stray > 0) {
        const Shape& shape = report.userKernel()->gave.shape;
        problems.push_back({.kind = Mistake::WriteOutside,
                            .count = stray,
                            .text = fmt::format("It writes {} beyond the ends of the rows", counted(stray, "byte")),
                            .areas = {{shape.width - 1, 0, 1, shape.height}}});
    }
    try {
        withKernelOf(engine, request, [&](HelpedKernel& kernel) {
            for (const KernelProblem& problem : quickCheckPasses(kernel)) {
                if (problems.empty() || problems.front().kind != problem.kind)
                    problems.push_back(problem);
            }
        });
    } catch (const Error&) {
        // The run itself went well, and Check names whatever has cut the quick check short.
        return problems;
    }
    return problems;
}

} // namespace umatscope
