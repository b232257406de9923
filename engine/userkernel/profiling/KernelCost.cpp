#include "engine/userkernel/profiling/KernelCost.h"

#include "engine/base/Text.h"

#include <fmt/format.h>

namespace umatscope {

std::string_view name(CostFinding::Kind kind) {
    constexpr std::array names{"strided-access", "divergence", "double-precision", "same-in-all", "contended-atomic",
                               "short-loop",     "spills",     "small-launch",     "at-the-limit"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string meanText(double mean) {
    return mean >= 10                ? fmt::format("{}", fmt::group_digits(std::llround(mean)))
           : mean > 0 && mean < 0.01 ? "<0.01"
                                     : fmt::format("{:.2g}", mean);
}

std::string KernelCost::summary() const {
    std::vector<std::string> facts;
    if (registers)
        facts.push_back(counted(*registers, "register"));
    if (spillBytes)
        facts.push_back(*spillBytes > 0 ? byteText(*spillBytes) + " of spills" : "no spills");
    if (localBytes > 0)
        facts.push_back(byteText(localBytes) + " of local memory");
    return fmt::format("is {} times a copy of its {}.", meanText(copies()), byteText(bytes)) +
           (facts.empty() ? "" : " It has " + listText(facts, "and") + '.');
}

std::string KernelCost::sampleText() const {
    return fmt::format("The runs and the bytes of a line are the mean of {} work-items.",
                       sampledItems < items
                           ? fmt::format("{} of the {}", fmt::group_digits(sampledItems), fmt::group_digits(items))
                           : fmt::format("all {}", fmt::group_digits(items)));
}

std::string KernelCost::withoutFindings() const {
    const char* const none = "None of the known causes stands out.";
    // Among equals the last one wins, since a loop's body follows its head.
    const auto busiest =
        std::ranges::max_element(lines, {}, [](const LineCost& each) { return std::pair(each.runs, each.line); });
    if (busiest == lines.end() || busiest->runs < 2)
        return none;
    return fmt::format("{} Line {} runs most often, {} times in each work-item.", none, busiest->line,
                       meanText(busiest->runs));
}

std::vector<Json> KernelCost::rows() const {
    const auto orNull = [](const std::optional<double>& number) { return number ? Json(*number) : Json(); };
    Json whole{{"kind", "kernel"},
               {"kernel", kernel},
               {"ms", ms},
               {"bytes", bytes},
               {"copies", copies()},
               {"local_bytes", localBytes},
               {"work_items", items},
               {"sampled_work_items", sampledItems}};
    if (registers)
        whole["registers"] = *registers;
    if (spillBytes)
        whole["spill_bytes"] = *spillBytes;
    std::vector<Json> all{whole};
    all.reserve(1 + lines.size() + findings.size());
    for (const LineCost& line : lines)
        all.push_back({{"kind", "line"},
                       {"line", line.line},
                       {"runs", line.runs},
                       {"read_bytes", line.readBytes},
                       {"written_bytes", line.writtenBytes},
                       {"stride_bytes", orNull(line.strideBytes)},
                       {"split_share", orNull(line.splitShare)}});
    for (const CostFinding& finding : findings)
        all.push_back({{"kind", "finding"},
                       {"finding", name(finding.kind)},
                       {"line", finding.line > 0 ? Json(finding.line) : Json()},
                       {"text", finding.text},
                       {"remedy", finding.remedy}});
    return all;
}

} // namespace umatscope
