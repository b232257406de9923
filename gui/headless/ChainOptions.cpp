#include "gui/headless/ChainOptions.h"

#include "engine/base/Overloaded.h"
#include "engine/base/Text.h"
#include "engine/chain/OperationTable.h"
#include "gui/model/KernelFile.h"
#include "gui/support/Format.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

QString valueNameOf(const Domain& domain) {
    return std::visit(
        Overloaded{[](const Numbers& numbers) { return numbers.step > 0 || !numbers.among.empty() ? "N" : "VALUE"; },
                   [](const Choices&) { return "NAME"; }, [](const Sizes&) { return "XxY"; },
                   [](const Regions&) { return "X,Y,W,H"; }, [](const Texts&) { return "TEXT"; },
                   [](const SourceFiles&) { return "FILE"; }},
        domain);
}

std::string defaultSentence(const Parameter& parameter) {
    if (parameter.isTunable)
        return " Default: the tuned value, else the device's. \"tune\" keeps a given one fixed.";
    return isSet(parameter.standard) ? " Default: " + valueText(parameter.standard) + '.' : "";
}

QList<Command> commandsFor(const Parameter& parameter) {
    QList<Command> commands{Command::Window, Command::Run};
    const auto canBeTuned = [&](const Operation& operation) {
        return operation.find(parameter.name) != nullptr &&
               std::ranges::any_of(operation.parameters, &Parameter::isTunable);
    };
    if (std::ranges::any_of(operations(), canBeTuned))
        commands << Command::Tune;
    if (parameter.shapesProgram() && Chain().selector().find(parameter.name) != nullptr)
        commands << Command::CacheCompare;
    return commands;
}

/// Several parameters can share an option, whose value then goes to the first that accepts it.
OptionSpec optionFor(const std::vector<const Parameter*>& parameters) {
    const Parameter& first = *parameters.front();
    std::vector<std::string> values;
    std::vector<std::string> help;
    for (const Parameter* parameter : parameters) {
        values.push_back(expectation(parameter->domain));
        help.push_back(parameter->help);
    }
    const auto apply = [parameters](Options& options, const std::string& text) {
        return std::ranges::any_of(parameters, [&](const Parameter* parameter) {
            options.recipe.chain.selection.set(parameter->name, parseValue(parameter->domain, text));
            return options.recipe.chain.selection.has(parameter->name);
        });
    };
    const bool isObvious =
        std::holds_alternative<Texts>(first.domain) || std::holds_alternative<SourceFiles>(first.domain);
    return {
        {qs(first.option())},
        valueNameOf(first.domain),
        qs(join(values, ", or ")),
        qs(join(help, " ") + (isObvious ? "" : " It takes " + join(values, ", or ") + '.') + defaultSentence(first)),
        commandsFor(first),
        apply};
}

/// "NAME", or "NAME:VALUE" with a comma before each further value. What is left out takes its default.
bool addPreparation(Options& options, const std::string& text) {
    const std::size_t colon = text.find(':');
    Step step{findOperation(lowered(text.substr(0, colon)))};
    const std::vector<std::string> values = split(colon == std::string::npos ? "" : text.substr(colon + 1), ',');
    if (step.operation == nullptr || step.operation->stage != Stage::Prepare ||
        values.size() > step.operation->parameters.size() || text.ends_with(':') || text.ends_with(','))
        return false;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Parameter& parameter = step.operation->parameters[i];
        step.values.set(parameter.name, parseValue(parameter.domain, values[i]));
        if (!step.values.has(parameter.name))
            return false;
    }
    options.recipe.chain.before.push_back(step);
    return true;
}

OptionSpec preparationOption() {
    std::vector<std::string> forms;
    std::string help = "A step before the threshold. It may repeat, and the steps apply in order.";
    for (const Operation& operation : operations()) {
        if (operation.stage != Stage::Prepare)
            continue;
        std::vector<std::string> names;
        std::vector<std::string> rules;
        for (const Parameter& parameter : operation.parameters) {
            names.push_back(raised(parameter.name));
            rules.push_back(fmt::format("{} is {}, by default {}", names.back(), expectation(parameter.domain),
                                        valueText(parameter.defaultFor({}))));
        }
        forms.push_back(operation.name +
                        (names.empty() ? "" : fmt::format(":{} ({})", join(names, ","), join(rules, "; "))));
        help += fmt::format(" {}: {}", forms.back(), operation.help);
    }
    return {{"before"},     "STEP", qs(listText(forms, "or")), qs(help), {Command::Window, Command::Run, Command::Tune},
            addPreparation, true};
}

/// Such as "--local mean". Empty for the operation that needs no option.
std::string triggerText(const Operation& operation, const Values& values) {
    const Parameter* trigger = operation.find(operation.trigger);
    return trigger == nullptr
               ? ""
               : "--" + trigger->option() + (values.has(trigger->name) ? ' ' + valueText(values[trigger->name]) : "");
}

std::string whyIgnored(const Parameter& parameter, const Chain& chain) {
    const auto owner = std::ranges::find_if(operations(), [&](const Operation& operation) {
        return operation.stage != Stage::Prepare && operation.find(parameter.name) != nullptr;
    });
    if (!owner->trigger.empty() && !chain.selection.has(owner->trigger))
        return "needs " + triggerText(*owner, {});
    return "does not apply to " + triggerText(chain.selector(), chain.selection);
}

} // namespace

QList<OptionSpec> chainOptionTable() {
    std::vector<std::vector<const Parameter*>> groups;
    for (const Parameter* parameter : selectionParameters()) {
        const auto group = std::ranges::find(groups, parameter->option(),
                                             [](const auto& members) { return members.front()->option(); });
        (group != groups.end() ? *group : groups.emplace_back()).push_back(parameter);
    }
    QList<OptionSpec> table{preparationOption()};
    std::ranges::transform(groups, std::back_inserter(table), optionFor);
    return table;
}

void requireConsistent(const Chain& chain) {
    for (const auto& [name, value] : chain.selection.entries()) {
        const Parameter& given = selectionParameter(name);
        const Parameter* used = chain.effective(name);
        const Parameter* own = chain.selector().find(name);
        if (used == nullptr && !given.isTunable && (own == nullptr || !own->applies(chain.selection)))
            throw UsageError(qs("--" + given.option() + ' ' + whyIgnored(given, chain)));
        if (used != nullptr && !accepts(used->domain, value))
            throw UsageError(qs(fmt::format("--{} must be {} with {}", given.option(), expectation(used->domain),
                                            triggerText(chain.selector(), {}))));
    }
}

std::vector<std::string> idleNotices(const Chain& chain) {
    std::vector<std::string> notices;
    std::vector<std::string> launchOptions;
    for (const auto& [name, value] : chain.selection.entries()) {
        if (const Parameter& given = selectionParameter(name); chain.effective(name) == nullptr && given.isTunable)
            launchOptions.push_back("--" + given.option());
        else if (chain.effective(name) == nullptr)
            notices.push_back(fmt::format("The {} has no effect, since no method chooses thresh.", given.spoken()));
    }
    if (!launchOptions.empty())
        notices.push_back(fmt::format("Launch settings ({}) have no effect with {}.", join(launchOptions, ", "),
                                      triggerText(chain.selector(), chain.selection)));
    return notices;
}

void readSourceFiles(Chain& chain) {
    for (const Parameter* parameter : selectionParameters()) {
        if (const auto file = chain.selection.find<SourceFile>(parameter->name))
            chain.selection.set(parameter->name, SourceFile{file->path, std::make_shared<const std::string>(
                                                                            readKernelFile(file->path).toStdString())});
    }
}

} // namespace umatscope
