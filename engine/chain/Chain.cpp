#include "engine/chain/Chain.h"

#include "engine/chain/OperationTable.h"
#include <span>

namespace umatscope {
namespace {

Step stepOf(const Operation& operation, const Values& selection) {
    Step step{&operation};
    for (const Parameter& parameter : operation.parameters)
        step.values.set(parameter.name, selection[parameter.name]);
    return step;
}

void appendListed(std::vector<Step>& steps, const std::vector<Step>& list, const Values& selection) {
    for (Step step : list) {
        for (const Parameter& parameter : step.operation->parameters) {
            if (parameter.isShared)
                step.values.set(parameter.name, selection[parameter.name]);
        }
        if (step.isOn)
            steps.push_back(std::move(step));
    }
}

const Operation* lastTriggered(Stage stage, const Values& selection) {
    const Operation* found = nullptr;
    for (const Operation& operation : operations()) {
        if (operation.stage == stage && (operation.trigger.empty() || selection.has(operation.trigger)))
            found = &operation;
    }
    return found;
}

bool belongsToAChooser(std::string_view name) {
    return std::ranges::any_of(operations(), [&](const Operation& operation) {
        return operation.stage == Stage::Choose && operation.find(name) != nullptr;
    });
}

} // namespace

Values Step::withDefaults(const Subject& subject) const {
    Values all = values;
    for (const Parameter& parameter : operation->parameters) {
        if (!all.has(parameter.name))
            all.set(parameter.name, parameter.defaultFor(subject, all));
    }
    return all;
}

const Operation& Chain::selector() const {
    return *lastTriggered(Stage::Select, selection);
}

const Operation* Chain::chooser() const {
    const Operation* found = lastTriggered(Stage::Choose, selection);
    return found != nullptr && selector().find(found->chooses) != nullptr ? found : nullptr;
}

std::vector<Step> Chain::steps() const {
    std::vector<Step> all;
    appendListed(all, before, selection);
    if (const Operation* operation = chooser())
        all.push_back(stepOf(*operation, selection));
    all.push_back(stepOf(selector(), selection));
    appendListed(all, after, selection);
    if (measures)
        all.push_back(stepOf(*lastTriggered(Stage::Measure, selection), selection));
    return all;
}

std::size_t Chain::selectorIndex() const {
    return std::ranges::count_if(before, &Step::isOn) + (chooser() != nullptr ? 1 : 0);
}

std::optional<std::size_t> Chain::placeOf(Stage stage, std::size_t entry) const {
    const std::span steps = list(stage);
    if (entry >= steps.size() || !steps[entry].isOn)
        return std::nullopt;
    return (stage == Stage::Prepare ? 0 : selectorIndex() + 1) + std::ranges::count_if(steps.first(entry), &Step::isOn);
}

std::size_t Chain::entryOf(std::size_t step) const {
    const Stage stage = steps().at(step).operation->stage;
    std::size_t entry = 0;
    while (entry < list(stage).size() && placeOf(stage, entry) != step)
        ++entry;
    return entry;
}

Subject Chain::prepared(Subject source) const {
    for (const Step& step : before) {
        if (step.isOn && step.operation->resultRange != nullptr)
            source.range = step.operation->resultRange(source);
    }
    return source;
}

std::size_t Chain::focus() const {
    const std::vector<Step> all = steps();
    std::size_t found = selectorIndex();
    for (std::size_t i = 0; i < all.size() && selector().inHelper == nullptr; ++i)
        found = all[i].operation->inHelper != nullptr ? i : found;
    return found;
}

Values& Chain::valuesOf(std::size_t step) {
    const Operation& operation = *steps().at(step).operation;
    return operation.isListed() ? list(operation.stage).at(entryOf(step)).values : selection;
}

bool Chain::hasOwnKernel() const {
    return std::ranges::any_of(steps(), [](const Step& step) { return step.operation->inHelper != nullptr; });
}

const Parameter* Chain::effective(std::string_view name) const {
    for (const Step& step : steps()) {
        if (const Parameter* shared = step.operation->find(name); shared != nullptr && shared->isShared)
            return shared;
    }
    const Operation* choosing = chooser();
    if (belongsToAChooser(name))
        return choosing != nullptr ? choosing->find(name) : nullptr;
    const Parameter* parameter = selector().find(name);
    const bool isChosen = choosing != nullptr && choosing->chooses == name;
    return parameter != nullptr && !isChosen && parameter->applies(selection) ? parameter : nullptr;
}

Chain Chain::untuned() const {
    Chain chain = *this;
    for (const Parameter* parameter : selectionParameters()) {
        if (parameter->isTunable)
            chain.selection.unset(parameter->name);
    }
    return chain;
}

Chain Chain::builtIn() const {
    Chain chain = *this;
    for (const Operation& operation : operations()) {
        if (operation.inHelper != nullptr)
            chain.selection.unset(operation.trigger);
    }
    return chain;
}

bool isTrigger(std::string_view name) {
    return std::ranges::count(operations(), name, &Operation::trigger) > 0;
}

bool givesMask(const Values& selector) {
    return selector.has("classes") ? selector.whole("classes") == 2
                                   : selector.has("type") && selector.word("type").starts_with("binary");
}

} // namespace umatscope
