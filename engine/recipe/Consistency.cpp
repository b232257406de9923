#include "engine/recipe/Consistency.h"

#include "engine/base/Text.h"
#include "engine/recipe/OperationTable.h"
#include "engine/userkernel/UserKernelOperation.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// Such as "--local mean". Empty for the operation that needs no option.
std::string triggerText(const Operation& operation, const Values& values) {
    if (!operation.hasHostVersion())
        return "a kernel of your own, whose values --set gives";
    const Parameter* trigger = operation.find(operation.trigger);
    return trigger == nullptr
               ? ""
               : "--" + trigger->option() + (values.has(trigger->name) ? ' ' + valueText(values[trigger->name]) : "");
}

std::string whyIgnored(const Parameter& parameter, const Operation& selector, const Values& options) {
    if (parameter.isShared)
        return "needs --objects, min-area, keep or clear-border";
    if (isTrigger(parameter.name) && !selector.trigger.empty() && !selector.takesSource())
        return "does not apply to " + triggerText(selector, options);
    const Operation& owner = *std::ranges::find_if(operations(), [&](const Operation& operation) {
        return !operation.isListed() && operation.find(parameter.name) != nullptr;
    });
    if (owner.stage == Stage::Measure)
        return "needs --objects";
    if (!owner.hasHostVersion() && selector.takesSource())
        return "does not apply to the kernel threshold with our argument list";
    if (!owner.hasHostVersion() && !options.has(key::kernel))
        return "needs --kernel";
    if (owner.hasHostVersion() && !owner.trigger.empty() && !options.has(owner.trigger))
        return "needs " + triggerText(owner, {});
    return "does not apply to " + triggerText(selector, options);
}

void requireConsistent(const Recipe& recipe) {
    const Values options = recipe.options();
    const Operation& selector = *recipe.chain.selector().operation;
    for (const auto& [name, value] : options.entries()) {
        const Parameter& given = selectionParameter(name);
        const Parameter* used = recipe.chain.effective(name);
        const Parameter* own = selector.find(name);
        if (used == nullptr && !given.isTunable && (own == nullptr || !own->applies(options)))
            throw Error::ofUsage("--" + given.option() + ' ' + whyIgnored(given, selector, options));
        if (used != nullptr && !accepts(used->domain, value))
            throw Error::ofUsage(fmt::format("--{} must be {} with {}", given.option(), expectation(used->domain),
                                             triggerText(selector, {})));
    }
}

/// Without --kernel, the options for a kernel are for the one among the steps.
void handToUserKernel(Step& step, Values& options) {
    for (const Parameter& parameter : step.operation->parameters) {
        if (options.has(parameter.name))
            setFromText(step.values, parameter, valueText(options[parameter.name]));
        options.unset(parameter.name);
    }
}

} // namespace

bool setFromText(Values& values, const Parameter& parameter, const std::string& text) {
    const auto* texts = std::get_if<Texts>(&parameter.domain);
    const bool addsToList = texts != nullptr && texts->isList && values.has(parameter.name);
    Value value = parseValue(parameter.domain, addsToList ? values.word(parameter.name) + ',' + text : text);
    if (auto* numbers = std::get_if<NamedNumbers>(&value))
        numbers->merge(values.find<NamedNumbers>(parameter.name).value_or(NamedNumbers()));
    if (auto* images = std::get_if<NamedImages>(&value))
        images->merge(values.find<NamedImages>(parameter.name).value_or(NamedImages()));
    values.set(parameter.name, value);
    return isSet(value);
}

std::vector<std::string> idleNotices(const Recipe& recipe) {
    const Chain& chain = recipe.chain;
    const Values options = recipe.options();
    std::vector<std::string> notices;
    std::vector<std::string> launchOptions;
    for (const auto& [name, value] : options.entries()) {
        if (const Parameter& given = selectionParameter(name); chain.effective(name) == nullptr && given.isTunable)
            launchOptions.push_back("--" + given.option());
        else if (chain.effective(name) == nullptr)
            notices.push_back(fmt::format("The {} has no effect, since no method chooses thresh.", given.spoken()));
    }
    if (!launchOptions.empty())
        notices.push_back(fmt::format("Launch settings ({}) have no effect with {}.", join(launchOptions, ", "),
                                      triggerText(*chain.selector().operation, options)));
    return notices;
}

void completeChain(Recipe& recipe, bool hasCapture) {
    Values options = recipe.options();
    if (hasCapture && std::ranges::any_of(recipe.chain.row, &Operation::isListed, &Step::operation))
        throw Error::ofUsage("a capture takes no steps before or after it");
    // An entry alone would make a kernel of the user's own the selector.
    recipe.chain = selecting({}, recipe.chain);
    if (hasCapture)
        options.set(key::entry, valueText(options[key::entry]));
    else if (options.has(key::kernel))
        settleEntry(options);
    else if (recipe.chain.takesSource())
        handToUserKernel(recipe.chain.focused(), options);
    else if (options.has(key::entry))
        throw Error::ofUsage("--entry needs --kernel");
    recipe.setOptions(options);
    requireConsistent(recipe);
}

} // namespace umatscope
