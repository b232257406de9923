#include "engine/chain/KernelProblem.h"

#include <fmt/format.h>

namespace umatscope {

std::string_view name(KernelProblem::Kind kind) {
    constexpr std::array names{"read-outside", "write-outside", "race",          "uninitialised",
                               "barrier",      "unwritten",     "ignores-layout"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string itemText(const WorkItem& item) {
    return fmt::format("{}, {}", item[0], item[1]) + (item[2] > 0 ? fmt::format(", {}", item[2]) : "");
}

std::string describe(const KernelProblem& problem) {
    if (!problem.item)
        return problem.text;
    return fmt::format("{} (work-item {}{})", problem.text, itemText(*problem.item),
                       problem.count > 1 ? fmt::format("; {} times in all", problem.count) : "");
}

Json toJson(const KernelProblem& problem) {
    return {{"problem", name(problem.kind)},
            {"line", problem.line > 0 ? Json(problem.line) : Json()},
            {"work_item", problem.item ? Json(*problem.item) : Json()},
            {"count", problem.count},
            {"text", problem.text}};
}

} // namespace umatscope
