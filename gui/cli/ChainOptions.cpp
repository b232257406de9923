#include "gui/cli/ChainOptions.h"

#include "engine/base/Overloaded.h"
#include "engine/base/Text.h"
#include "engine/own/OwnOperation.h"
#include "engine/own/OwnRun.h"
#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"
#include "gui/core/KernelFile.h"

#include <QRegularExpression>
#include <fmt/core.h>

namespace umatscope {
namespace {

QString valueNameOf(const Domain& domain) {
    return qs(std::visit<std::string_view>(
        Overloaded{[](const Numbers& numbers) -> std::string_view {
                       return numbers.step > 0 || !numbers.among.empty() ? "N" : "VALUE";
                   },
                   [](const Choices&) { return "NAME"; }, [](const Sizes&) { return "XxY"; },
                   [](const Regions&) { return "X,Y,W,H"; }, [](const Texts&) { return "TEXT"; },
                   [](const SourceFiles&) { return "FILE"; }, [](const Assignments&) { return "NAME=VALUE"; },
                   [](const Intervals& intervals) { return intervals.form; }, [](const ChosenNumbers&) { return ""; }},
        domain));
}

std::string defaultSentence(const Parameter& parameter) {
    if (parameter.isTunable)
        return " Default: the tuned value, else the device's. \"tune\" keeps a given one fixed.";
    return isSet(parameter.standard) ? " Default: " + valueText(parameter.standard) + '.' : "";
}

QList<Command> commandsFor(const Parameter& parameter) {
    QList<Command> commands{Command::Window, Command::Run, Command::Code};
    const auto canBeTuned = [&](const Operation& operation) {
        return operation.find(parameter.name) != nullptr &&
               std::ranges::any_of(operation.parameters, &Parameter::isTunable);
    };
    if (std::ranges::any_of(operations(), canBeTuned))
        commands << Command::Tune;
    if (ownKernelOperation(Stage::Select).find(parameter.name) != nullptr)
        commands << Command::Replay;
    if (parameter.shapesProgram() && thresholdOperation().find(parameter.name) != nullptr)
        commands << Command::CacheCompare;
    return commands;
}

/// Assignments add to those that are there.
bool setFromText(Values& values, const Parameter& parameter, const std::string& text) {
    Value value = parseValue(parameter.domain, text);
    if (auto* numbers = std::get_if<NamedNumbers>(&value))
        numbers->merge(values.find<NamedNumbers>(parameter.name).value_or(NamedNumbers()));
    values.set(parameter.name, value);
    return isSet(value);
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
        return std::ranges::any_of(
            parameters, [&](const Parameter* parameter) { return setFromText(options.recipe.idle, *parameter, text); });
    };
    const bool isObvious =
        std::holds_alternative<Texts>(first.domain) || std::holds_alternative<SourceFiles>(first.domain);
    return {
        {qs(first.option())},
        valueNameOf(first.domain),
        qs(join(values, ", or ")),
        qs(join(help, " ") + (isObvious ? "" : " It takes " + join(values, ", or ") + '.') + defaultSentence(first)),
        commandsFor(first),
        apply,
        std::holds_alternative<Assignments>(first.domain)};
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
    static const QRegularExpression last(R"(^.*(,([\w-]+)=(.*))$)", QRegularExpression::DotMatchesEverythingOption);
    for (QRegularExpressionMatch match; (match = last.match(QString::fromLatin1(text))).hasMatch();
         text.resize(match.capturedStart(1))) {
        const Parameter* option = step.operation->find(match.captured(2).toStdString());
        if (!setFromText(step.values, option != nullptr ? *option : *step.operation->find(key::set),
                         text.substr(match.capturedStart(option != nullptr ? 3 : 2))))
            return false;
    }
    return !text.empty() && setFromText(step.values, *step.operation->find(key::kernel), text);
}

/// "NAME" or "NAME:VALUES".
bool addStep(Chain& chain, Stage stage, const std::string& text) {
    const std::size_t colon = text.find(':');
    const std::string values = colon == std::string::npos ? "" : text.substr(colon + 1);
    const Operation* operation = findOperation(lowered(text.substr(0, colon)), stage);
    if (operation == nullptr || text.ends_with(':'))
        return false;
    Step& step = chain.row[chain.add({operation})];
    return operation->runsApart() ? takeKernel(step, values) : takeValues(step, values);
}

std::string formOf(const Operation& operation) {
    if (operation.runsApart())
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

OptionSpec stepOption(const char* name, Stage stage) {
    std::vector<std::string> forms;
    std::string help = fmt::format("A step {} the threshold. It may repeat, and the steps apply in order.", name);
    for (const Operation& operation : operations()) {
        if (operation.stage == stage)
            help += fmt::format(" {}: {}", forms.emplace_back(formOf(operation)), operation.help);
    }
    return {{name},
            "STEP",
            qs(listText(forms, "or")),
            qs(help),
            {Command::Window, Command::Run, Command::Code, Command::Tune},
            [stage](Options& options, const std::string& text) { return addStep(options.recipe.chain, stage, text); },
            true};
}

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
        return "needs --objects, min-area or clear-border";
    if (isTrigger(parameter.name) && !selector.trigger.empty() && !selector.runsApart())
        return "does not apply to " + triggerText(selector, options);
    const Operation& owner = *std::ranges::find_if(operations(), [&](const Operation& operation) {
        return !operation.isListed() && operation.find(parameter.name) != nullptr;
    });
    if (!owner.hasHostVersion() && selector.runsApart())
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
            throw UsageError(qs("--" + given.option() + ' ' + whyIgnored(given, selector, options)));
        if (used != nullptr && !accepts(used->domain, value))
            throw UsageError(qs(fmt::format("--{} must be {} with {}", given.option(), expectation(used->domain),
                                            triggerText(selector, {}))));
    }
}

void readSourceFile(Values& values) {
    if (const auto file = values.find(key::kernel))
        values.set(key::kernel, SourceFile{file->path, std::make_shared<const std::string>(
                                                           readKernelFile(file->path).toStdString())});
}

/// Without --kernel, the options for a kernel are for the one among the steps.
void handToOwnStep(Step& step, Values& options) {
    for (const Parameter& parameter : step.operation->parameters) {
        if (options.has(parameter.name))
            setFromText(step.values, parameter, valueText(options[parameter.name]));
        options.unset(parameter.name);
    }
}

} // namespace

QList<OptionSpec> chainOptionTable() {
    std::vector<std::vector<const Parameter*>> groups;
    for (const Parameter* parameter : selectionParameters()) {
        if (std::holds_alternative<ChosenNumbers>(parameter->domain))
            continue;
        const auto group = std::ranges::find(groups, parameter->option(),
                                             [](const auto& members) { return members.front()->option(); });
        (group != groups.end() ? *group : groups.emplace_back()).push_back(parameter);
    }
    QList<OptionSpec> table{stepOption("before", Stage::Prepare), stepOption("after", Stage::Clean)};
    std::ranges::transform(groups, std::back_inserter(table), optionFor);
    return table;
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

void readKernels(Recipe& recipe) {
    for (Step& step : recipe.chain.row)
        readSourceFile(step.values);
    readSourceFile(recipe.idle);
}

void completeChain(Recipe& recipe, bool hasCapture) {
    Values options = recipe.options();
    if (hasCapture && std::ranges::any_of(recipe.chain.row, &Operation::isListed, &Step::operation))
        throw UsageError("a capture takes no steps before or after it");
    // An entry alone would make a kernel of the user's own the selector.
    recipe.chain = selecting({}, recipe.chain);
    if (hasCapture)
        options.set(key::entry, valueText(options[key::entry]));
    else if (options.has(key::kernel))
        settleEntry(options);
    else if (recipe.chain.runsApart())
        handToOwnStep(recipe.chain.focused(), options);
    else if (options.has(key::entry))
        throw UsageError("--entry needs --kernel");
    recipe.setOptions(options);
    requireConsistent(recipe);
}

void requireKnownValues(const Report& report) {
    for (const StepReport& done : report.steps) {
        for (const auto& [name, value] : done.step.values.find(key::set).value_or(NamedNumbers())) {
            std::vector<std::string> names;
            std::ranges::transform(done.own->parameters, std::back_inserter(names), &Parameter::name);
            const auto known = std::ranges::find(done.own->parameters, name, &Parameter::name);
            if (known == done.own->parameters.end())
                throw UsageError(qs(fmt::format("the kernel {} has no value {} to set. It has {}", done.name(), name,
                                                names.empty() ? "none" : listText(names, "and"))));
            if (!accepts(known->domain, value))
                throw UsageError(qs(fmt::format("{} takes {}, not {}", name, expectation(known->domain), value)));
        }
    }
}

} // namespace umatscope
