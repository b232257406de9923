#include "engine/recipe/options/ChainOptions.h"

#include "engine/base/Overloaded.h"
#include "engine/base/Text.h"
#include "engine/recipe/Consistency.h"
#include "engine/recipe/OperationTable.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/UserKernelRun.h"
#include "engine/userkernel/source/SourceText.h"

#include <algorithm>
#include <fmt/format.h>

namespace umatscope {
namespace {

std::string valueNameOf(const Domain& domain) {
    return std::string(std::visit<std::string_view>(
        Overloaded{[](const Numbers& numbers) -> std::string_view {
                       return numbers.step > 0 || !numbers.among.empty() ? "N" : "VALUE";
                   },
                   [](const Choices&) { return "NAME"; }, [](const Sizes&) { return "XxY"; },
                   [](const Regions&) { return "X,Y,W,H"; }, [](const Texts& texts) { return texts.form; },
                   [](const SourceFiles&) { return "FILE"; }, [](const Assignments&) { return "NAME=VALUE"; },
                   [](const ImageFiles&) { return "NAME=IMAGE"; },
                   [](const Intervals& intervals) { return intervals.form; }, [](const ChosenNumbers&) { return ""; }},
        domain));
}

std::string defaultSentence(const Parameter& parameter) {
    if (parameter.isTunable)
        return " Default: the tuned value, else the device's. \"tune\" keeps a given one fixed.";
    return isSet(parameter.standard) ? " Default: " + valueText(parameter.standard) + '.' : "";
}

/// Several parameters can share an option, whose value then goes to the first that accepts it.
Option optionFor(const std::vector<const Parameter*>& parameters, Recipe& recipe) {
    const Parameter& first = *parameters.front();
    std::vector<std::string> values;
    std::vector<std::string> help;
    for (const Parameter* parameter : parameters) {
        values.push_back(expectation(parameter->domain));
        help.push_back(parameter->help);
    }
    const auto apply = [parameters, &recipe](const std::string& text) {
        return std::ranges::any_of(
            parameters, [&](const Parameter* parameter) { return setFromText(recipe.idle, *parameter, text); });
    };
    const auto* texts = std::get_if<Texts>(&first.domain);
    const bool isObvious =
        (texts != nullptr && texts->isValid == nullptr) || std::holds_alternative<SourceFiles>(first.domain);
    return {{first.option()},
            valueNameOf(first.domain),
            join(values, ", or "),
            join(help, " ") + (isObvious ? "" : " It takes " + join(values, ", or ") + '.') + defaultSentence(first),

            apply,
            std::holds_alternative<Assignments>(first.domain) || std::holds_alternative<ImageFiles>(first.domain) ||
                (texts != nullptr && texts->isList),
            true};
}

/// A value for each parameter in turn, with commas between them. What is left out takes its default.
bool takeValues(Step& step, const std::string& text) {
    const std::vector<std::string> values = split(text, ',');
    const std::vector<Parameter>& parameters = step.operation->parameters;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (i >= parameters.size() || parameters[i].isShared || !setFromText(step.values, parameters[i], values[i]))
            return false;
    }
    return !text.ends_with(',');
}

/// The file, and then any number of ",NAME=VALUE" for the step's options or the kernel's own values.
bool takeKernel(Step& step, std::string text) {
    // The text is searched from its end, since a file's name can hold commas.
    for (std::size_t comma = text.size(); comma > 0 && (comma = text.rfind(',', comma - 1)) != std::string::npos;) {
        const std::string assignment = text.substr(comma + 1);
        const auto afterName = std::ranges::find_if(assignment, [](char c) { return !isWordCharacter(c) && c != '-'; });
        if (afterName == assignment.begin() || afterName == assignment.end() || *afterName != '=')
            continue;
        const std::string name(assignment.begin(), afterName);
        const std::string value(afterName + 1, assignment.end());
        // A kernel may well have a number that is named input.
        const bool isKernelValue = name == key::input && value.find('=') == std::string::npos;
        const Parameter* option = isKernelValue ? nullptr : step.operation->find(name);
        if (!setFromText(step.values, option != nullptr ? *option : *step.operation->find(key::set),
                         option != nullptr ? value : assignment))
            return false;
        text.resize(comma);
    }
    return !text.empty() && setFromText(step.values, *step.operation->find(key::kernel), text);
}

std::string formOf(const Operation& operation) {
    if (operation.takesSource())
        return operation.name + ":FILE[,NAME=VALUE...]";
    std::vector<std::string> names;
    std::vector<std::string> rules;
    for (const Parameter& parameter : operation.parameters) {
        if (parameter.isShared)
            continue;
        names.push_back(raised(parameter.name));
        rules.push_back(fmt::format("{} is {}, by default {}", names.back(), expectation(parameter.domain),
                                    valueText(parameter.defaultFor({}))));
    }
    return operation.name + (names.empty() ? "" : fmt::format(":{} ({})", join(names, ","), join(rules, "; ")));
}

/// "NAME" or "NAME:VALUES". It is false if no step has that name, and throws for wrong values.
bool addStep(Chain& chain, std::string_view option, Stage stage, const std::string& text) {
    const std::size_t colon = text.find(':');
    const std::string values = colon == std::string::npos ? "" : text.substr(colon + 1);
    const Operation* operation = findOperation(lowered(text.substr(0, colon)), stage);
    if (operation == nullptr || text.ends_with(':'))
        return false;
    Step& step = chain.row[chain.add({operation})];
    if (!(operation->takesSource() ? takeKernel(step, values) : takeValues(step, values)))
        throw Error::ofUsage(fmt::format("--{} takes {}, not \"{}\"", option, formOf(*operation), asUtf8(text)));
    return true;
}

Option stepOption(const char* name, Stage stage, Recipe& recipe) {
    std::vector<std::string> forms;
    std::string help = fmt::format("A step {} the threshold. It may repeat, and the steps apply in order.", name);
    for (const Operation& operation : operations()) {
        if (operation.stage == stage)
            help += fmt::format(" {}: {}", forms.emplace_back(formOf(operation)), operation.help);
    }
    return {{name},
            "STEP",
            listText(forms, "or"),
            help,
            [name, stage, &recipe](const std::string& text) { return addStep(recipe.chain, name, stage, text); },
            true,
            true};
}

} // namespace

Options selectionOptions(Recipe& recipe, ParameterFilter filter) {
    std::vector<std::vector<const Parameter*>> groups;
    for (const Parameter* parameter : selectionParameters()) {
        if (std::holds_alternative<ChosenNumbers>(parameter->domain))
            continue;
        const auto group = std::ranges::find(groups, parameter->option(),
                                             [](const auto& members) { return members.front()->option(); });
        (group != groups.end() ? *group : groups.emplace_back()).push_back(parameter);
    }
    Options options;
    for (const std::vector<const Parameter*>& group : groups) {
        if (filter == nullptr || filter(*group.front()))
            options.push_back(optionFor(group, recipe));
    }
    return options;
}

Options chainOptions(Recipe& recipe, ParameterFilter filter) {
    return Options{stepOption("before", Stage::Prepare, recipe), stepOption("after", Stage::Clean, recipe)} +
           selectionOptions(recipe, filter);
}

} // namespace umatscope
