#include "engine/chain/ReuseReason.h"

#include "engine/base/Text.h"

#include <fmt/format.h>

namespace umatscope {

std::string reuseReason(const std::vector<StepReport>& previous, std::size_t index, const StepReport& current,
                        const Lookup& lookup, bool isNewImage) {
    const auto ranThisProgram = [&](const StepReport& earlier) {
        // Several operations share some programs.
        return earlier.step.operation == current.step.operation &&
               std::ranges::any_of(earlier.kernels, [&](const KernelRun& run) { return run.lookup.key == lookup.key; });
    };
    const auto before = index < previous.size() && ranThisProgram(previous[index])
                            ? previous.begin() + static_cast<std::ptrdiff_t>(index)
                            : std::ranges::find_if(previous, ranThisProgram);
    if (before == previous.end())
        return "back to an earlier program";

    std::vector<std::string> changed;
    if (before->inputSerial != current.inputSerial)
        changed.emplace_back(isNewImage ? "the image" : "its input");
    for (const Parameter& parameter : current.step.operation->parameters) {
        if (parameter.role != Role::Host && !std::holds_alternative<Assignments>(parameter.domain) &&
            before->step.values[parameter.name] != current.step.values[parameter.name])
            changed.push_back(parameter.spoken());
    }
    for (const auto& [name, value] : current.values) {
        if (const auto old = before->values.find(name); old != before->values.end() && old->second != value)
            changed.push_back(name);
    }
    return changed.empty() ? "nothing changed" : fmt::format("only {} changed", listText(changed, "and"));
}

} // namespace umatscope
