#include "gui/core/CarryOver.h"

#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

bool hasDefaultOfTheImage(const Parameter& parameter) {
    return !isTrigger(parameter.name) && parameter.standardGiven == nullptr;
}

StepInput selectorInput(const Recipe& recipe, const StepInput& source) {
    return recipe.chain.after(Stage::Prepare, source);
}

bool haveOneSize(const Shape& one, const Shape& other) {
    return one.width == other.width && one.height == other.height;
}

bool liesOutside(const Value& value, const Range& range) {
    const double* number = std::get_if<double>(&value);
    return number != nullptr && (*number < range.lowest || *number > range.highest);
}

QStringList clearRegions(Values& options) {
    QStringList said;
    for (const Parameter* parameter : selectionParameters()) {
        if (std::holds_alternative<Rect>(options[parameter->name])) {
            options.unset(parameter->name);
            said << "The " + qs(parameter->spoken()) + " is cleared, since this image has another size.";
        }
    }
    return said;
}

} // namespace

void CarryOver::changeDepth(Values& options, Depth from, const StepInput& to) {
    const Values known = m_byDepth[to.shape.depth];
    for (const Parameter* parameter : selectionParameters()) {
        const std::string& name = parameter->name;
        // To set or to clear a trigger would change the method.
        if (!parameter->isInSampleUnits() || (isTrigger(name) && !options.has(name)))
            continue;
        m_byDepth[from].set(name, options[name]);
        options.set(name, known.has(name) || !isTrigger(name) ? known[name] : parameter->defaultFor(to));
    }
}

QStringList CarryOver::adapt(Recipe& recipe, const Document& from, const Document& to) {
    const bool sameDepth = from.shape().depth == to.shape().depth;
    const bool turnsPage = from.file == to.file && from.channelName() == to.channelName() && sameDepth;
    Values options = recipe.options();
    QStringList said = haveOneSize(from.shape(), to.shape()) ? QStringList() : clearRegions(options);
    if (!turnsPage) {
        dropPinned(options);
        m_pinned = {};
    }
    const Values given = options;

    if (!sameDepth)
        changeDepth(options, from.shape().depth, to.source.stepInput());

    const QString depth = qs(name(to.shape().depth));
    for (const Parameter* parameter : selectionParameters()) {
        const Value value = options[parameter->name];
        const auto say = [&](const QString& what) {
            if (recipe.chain.effective(parameter->name) != nullptr)
                said << qs(parameter->title) + ' ' + what;
        };
        const auto isOutOfRange = [&] {
            return liesOutside(value, parameter->sliderFor(selectorInput(recipe, to.source.stepInput())));
        };
        if (!parameter->isInSampleUnits())
            continue;
        if (!sameDepth && isSet(value) && m_byDepth[to.shape().depth].has(parameter->name)) {
            say("is back at " + qs(valueText(value)) + ", which you set for " + depth + " images." +
                (isOutOfRange() ? " It lies outside this image's range." : ""));
        } else if (!sameDepth && given.has(parameter->name)) {
            say("is back at its default, since this image is " + depth + '.');
        } else if (turnsPage && !isSet(value) && hasDefaultOfTheImage(*parameter)) {
            m_pinned.set(parameter->name, parameter->defaultFor(selectorInput(recipe, from.source.stepInput())));
            options.set(parameter->name, m_pinned[parameter->name]);
        } else if (!turnsPage && isOutOfRange()) {
            say("stays at " + numberText(std::get<double>(value)) + ", which lies outside this image's range.");
        }
    }
    recipe.setOptions(options);
    return said;
}

void CarryOver::dropPinned(Values& options) const {
    for (const auto& [name, value] : m_pinned.entries()) {
        if (options[name] == value)
            options.unset(name);
    }
}

void CarryOver::translate(Recipe& recipe, const Shape& setFor, const StepInput& open, const Values& present) {
    Values options = recipe.options();
    if (!haveOneSize(setFor, open.shape))
        options.set(key::region, present[key::region]);
    if (setFor.depth != open.shape.depth) {
        m_byDepth[open.shape.depth] = present;
        changeDepth(options, setFor.depth, open);
    }
    if (options != recipe.options())
        recipe.setOptions(options);
}

void CarryOver::followRange(Recipe& recipe, const Recipe& before, const Source& source) {
    if (m_pinned.entries().empty() ||
        selectorInput(recipe, source.stepInput()).range == selectorInput(before, source.stepInput()).range)
        return;
    Values options = recipe.options();
    dropPinned(options);
    m_pinned = {};
    recipe.setOptions(options);
    startWithinRobustRange(recipe, source);
}

void CarryOver::startWithinRobustRange(Recipe& recipe, const Source& source) {
    Values options = recipe.options();
    if (source.robustRange == source.range || options.has(key::thresh) || recipe.chain.chooser() != nullptr)
        return;
    m_pinned.set(
        key::thresh,
        selectionParameter(key::thresh).defaultFor(selectorInput(recipe, {source.image.shape(), source.robustRange})));
    options.set(key::thresh, m_pinned[key::thresh]);
    recipe.setOptions(options);
}

} // namespace umatscope
