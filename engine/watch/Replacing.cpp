#include "engine/watch/Replacing.h"

#include "engine/base/Text.h"
#include "engine/userkernel/UserKernelRun.h"

#include <fmt/format.h>

#include <set>

namespace umatscope {

Replacement replacementOf(const std::string& kernel, const std::string& source) {
    const Directives directives = Directives::of(source);
    Replacement replacement{.kernel = kernel,
                            .source = source,
                            .local = directives.ofKernel(kernel).local,
                            .item = directives.ofKernel(kernel).item};
    for (const Parameter& define : directives.parameters) {
        if (define.role == Role::BuildOption)
            (directives.withDefault.contains(define.name) ? replacement.options : replacement.defaults)
                .push_back(fmt::format("-D {}={}", define.name, valueText(define.standard)));
    }
    return replacement;
}

std::optional<Replacement> replacementOf(const StepReport& done, const Capture& capture) {
    const KernelPlan& plan = UserKernelRun::of(done)->plan;
    if (plan.source == capture.source && plan.options == splitOptions(capture.options) && !plan.local)
        return std::nullopt;
    Replacement replacement = replacementOf(capture.kernel, plan.source);
    // What the edit leaves as it was follows each of the program's builds.
    BuildOptions chosen = optionsMissingFrom(splitOptions(capture.options), plan.options);
    std::ranges::copy_if(plan.options, std::back_inserter(chosen), [&](const std::string& option) {
        return definedValue(Define::of(option).name, replacement.options) && std::ranges::count(chosen, option) == 0;
    });
    replacement.options = chosen;
    if (plan.local)
        replacement.local = {std::to_string(plan.local->x), std::to_string(plan.local->y)};
    return replacement;
}

std::vector<std::string> replacementNotices(const WatchState& state, const std::vector<std::string>& kernels) {
    std::vector<std::string> notices;
    for (const Replacement& replacement : state.order.replacements) {
        std::set<std::string> problems;
        for (const KernelSwapped& swap : state.swaps) {
            if (swap.number == replacement.number)
                problems.insert(swap.problem);
            if (swap.number == replacement.number && swap.unevenWidth > 0)
                notices.push_back(fmt::format(
                    "The program launched {} on a width of {}, which the items of your text do not divide. Check it on "
                    "a capture of that width, since the last item of each row reaches beyond it.",
                    replacement.kernel, swap.unevenWidth));
        }
        if (problems.empty())
            notices.push_back(fmt::format("The kernel {} was not replaced: the program launched {}.",
                                          replacement.kernel,
                                          kernels.empty() ? "no kernel" : "only " + listText(kernels, "and")));
        const bool hasRun = problems.erase("") > 0;
        for (const std::string& problem : problems)
            notices.push_back(fmt::format("The original {} ran {}in place of your text, since {}", replacement.kernel,
                                          hasRun ? "at times " : "",
                                          problem + (problem.find('\n') == std::string::npos ? "." : "")));
    }
    return notices;
}

} // namespace umatscope
