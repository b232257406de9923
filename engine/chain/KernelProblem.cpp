#include "engine/chain/KernelProblem.h"

#include <fmt/format.h>

namespace umatscope {

std::string_view name(KernelProblem::Kind kind) {
    constexpr std::array names{"read-outside",  "read-beyond-row", "write-outside", "race",
                               "uninitialised", "barrier",         "unwritten",     "ignores-layout",
                               "overflow",      "divide-by-zero",  "nan",           "undefined"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string itemText(const WorkItem& item) {
    return fmt::format("{}, {}", item[0], item[1]) + (item[2] > 0 ? fmt::format(", {}", item[2]) : "");
}

WorkItem itemAtIndex(std::uint64_t index, const NdRange::Sizes& sizes, const WorkItem& first) {
    return {first[0] + index % sizes[0], first[1] + index / sizes[0] % sizes[1],
            first[2] + index / sizes[0] / sizes[1]};
}

std::uint64_t indexOfItem(const WorkItem& item, const NdRange::Sizes& sizes, const WorkItem& first) {
    return ((item[2] - first[2]) * sizes[1] + item[1] - first[1]) * sizes[0] + item[0] - first[0];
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
