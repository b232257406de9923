// How a run of a user's kernel answers the questions of StepDetails.

#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/Comparing.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/UserKernelRun.h"
#include "engine/userkernel/checking/Checking.h"
#include "engine/userkernel/code/KernelCode.h"

#include <fmt/format.h>

namespace umatscope {

std::vector<std::string> UserKernelRun::imageSources() const {
    std::vector<std::string> names = furtherSources();
    std::erase(names, previousSource);
    return names;
}

void UserKernelRun::requireKnownValues(const StepReport& done) const {
    const std::vector<std::string> sources = furtherSources();
    const NamedImages given = done.step.values.find(key::input).value_or(NamedImages());
    for (const auto& [name, file] : given) {
        if (std::ranges::count(sources, name) == 0)
            throw Error::ofUsage(fmt::format("the kernel {} has no further source {}. It has {}", done.name(), name,
                                             sources.empty() ? "none" : listText(sources, "and")));
    }
    for (const std::string& name : imageSources()) {
        if (!given.contains(name))
            throw Error("the kernel's source " + name + " needs an image",
                        {.isUsage = true, .optionHint = "Give it with --input " + name + "=IMAGE"});
    }

    std::vector<std::string> names;
    std::ranges::transform(parameters, std::back_inserter(names), &Parameter::name);
    for (const auto& [name, value] : done.step.values.find(key::set).value_or(NamedNumbers())) {
        // A vector's name stands for all its lanes.
        const auto known = std::ranges::find_if(parameters, [wanted = name](const Parameter& each) {
            return each.name == wanted || each.name == laneName(wanted, 0, 2);
        });
        if (known == parameters.end())
            throw Error::ofUsage(fmt::format("the kernel {} has no value {} to set. It has {}", done.name(), name,
                                             names.empty() ? "none" : listText(names, "and")));
        if (!accepts(known->domain, value))
            throw Error::ofUsage(fmt::format("{} takes {}, not {}", name, expectation(known->domain), value));
    }
}

std::optional<Contest> UserKernelRun::contest(Engine& engine, const Request& request, const Report& report) const {
    return duelWithRival(engine, request, report);
}

std::vector<KernelProblem> UserKernelRun::quickCheck(Engine& engine, const Request& request,
                                                     const Report& report) const {
    return quickCheckKernel(engine, request, report);
}

std::string UserKernelRun::code(const StepReport& done) const {
    return kernelCode(done);
}

std::shared_ptr<const StepDetails> UserKernelRun::withoutTexts() const {
    const auto light = std::make_shared<UserKernelRun>();
    light->found = found;
    light->plan.passes = plan.passes;
    light->values = values;
    return light;
}

} // namespace umatscope
