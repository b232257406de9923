#include "engine/chain/Chain.h"

#include <span>
#include <utility>

namespace umatscope {
namespace {

Stage stageOf(const Step& step) {
    return step.operation->stage;
}

} // namespace

std::vector<Step> Chain::steps() const {
    std::vector<Step> running;
    std::ranges::copy_if(row, std::back_inserter(running), &Step::isOn);
    return running;
}

std::vector<Step> Chain::list(Stage stage) const {
    const auto found = std::ranges::equal_range(row, stage, {}, stageOf);
    return {found.begin(), found.end()};
}

std::size_t Chain::firstOf(Stage stage) const {
    return std::ranges::lower_bound(row, stage, {}, stageOf) - row.begin();
}

std::optional<std::size_t> Chain::placeOf(std::size_t entry) const {
    if (entry >= row.size() || !row[entry].isOn)
        return std::nullopt;
    return std::ranges::count_if(std::span(row).first(entry), &Step::isOn);
}

std::size_t Chain::entryOf(std::size_t place) const {
    return std::ranges::find_if(row, [&](const Step& step) { return step.isOn && place-- == 0; }) - row.begin();
}

std::size_t Chain::selectorIndex() const {
    return std::ranges::count_if(row, [](const Step& step) { return step.isOn && stageOf(step) < Stage::Select; });
}

const Step* Chain::chooser() const {
    const auto found = std::ranges::find(row, Stage::Choose, stageOf);
    return found == row.end() ? nullptr : &*found;
}

Chain withBuiltIn(Chain chain) {
    if (Step& selector = chain.selector(); selector.operation->takesSource()) {
        const Values given = std::exchange(selector, {&thresholdOperation()}).values;
        for (const Parameter& parameter : selector.operation->parameters)
            selector.values.set(parameter.name, given[parameter.name]);
    }
    return chain;
}

std::size_t Chain::focus() const {
    const std::vector<std::size_t> entries = kernelEntries();
    if (const auto opened = std::ranges::find_if(entries, [this](std::size_t entry) { return row[entry].isOpen; });
        opened != entries.end())
        return *placeOf(*opened);
    return entries.empty() || selector().operation->takesSource() ? selectorIndex() : *placeOf(entries.back());
}

void Chain::open(std::size_t entry) {
    for (Step& step : row)
        step.isOpen = &step == &row.at(entry);
}

std::vector<std::size_t> Chain::kernelEntries() const {
    std::vector<std::size_t> entries;
    for (std::size_t entry = 0; entry < row.size(); ++entry) {
        if (row[entry].isOn && row[entry].operation->takesSource())
            entries.push_back(entry);
    }
    return entries;
}

std::size_t Chain::add(Step step) {
    const auto place = std::ranges::upper_bound(row, stageOf(step), {}, stageOf);
    const auto added = row.insert(place, std::move(step));
    return added - row.begin();
}

void Chain::remove(Stage stage) {
    std::erase_if(row, [&](const Step& step) { return stageOf(step) == stage; });
}

StepInput Chain::after(Stage last, StepInput source) const {
    for (const Step& step : steps()) {
        if (stageOf(step) <= last)
            static_cast<Content&>(source) = Step{step.operation, step.withDefaults(source)}.gives(source);
    }
    return source;
}

const Parameter* Chain::effective(std::string_view name) const {
    const Step* choosing = chooser();
    if (choosing != nullptr && choosing->operation->chooses == name)
        return nullptr;
    for (const Step& step : row) {
        const Parameter* parameter = step.isOn ? step.operation->find(name) : nullptr;
        // A region matters only to the step that chooses from it.
        if (parameter != nullptr && (parameter->isShared || !step.operation->isListed()) &&
            parameter->applies(step.values) && (name != key::region || &step == choosing))
            return parameter;
    }
    return nullptr;
}

Chain Chain::untuned() const {
    Chain chain = *this;
    for (const Parameter& parameter : selector().operation->parameters) {
        if (parameter.isTunable)
            chain.selector().values.unset(parameter.name);
    }
    return chain;
}

} // namespace umatscope
