#include "engine/chain/Chain.h"

#include "engine/chain/OperationTable.h"

namespace umatscope {
namespace {

Step stepOf(const Operation& operation, const Values& selection) {
    Step step{&operation};
    for (const Parameter& parameter : operation.parameters)
        step.values.set(parameter.name, selection[parameter.name]);
    return step;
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
            all.set(parameter.name, parameter.defaultFor(subject));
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
    std::vector<Step> all = before;
    if (const Operation* operation = chooser())
        all.push_back(stepOf(*operation, selection));
    all.push_back(stepOf(selector(), selection));
    all.insert(all.end(), after.begin(), after.end());
    return all;
}

std::size_t Chain::focus() const {
    const std::vector<Step> all = steps();
    std::size_t found = all.size() - after.size() - 1;
    for (std::size_t i = 0; i < all.size() && selector().inHelper == nullptr; ++i)
        found = all[i].operation->inHelper != nullptr ? i : found;
    return found;
}

Values& Chain::valuesOf(std::size_t step) {
    const std::size_t firstAfter = steps().size() - after.size();
    return step < before.size() ? before[step].values
           : step < firstAfter  ? selection
                                : after.at(step - firstAfter).values;
}

bool Chain::hasOwnKernel() const {
    return std::ranges::any_of(steps(), [](const Step& step) { return step.operation->inHelper != nullptr; });
}

const Parameter* Chain::effective(std::string_view name) const {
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

} // namespace umatscope
