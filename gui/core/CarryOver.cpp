#include "gui/core/CarryOver.h"

#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

bool dependsOnTheSamples(const Parameter& parameter, const Value& value) {
    return parameter.isInSampleUnits() &&
           (isSet(value) || (!isTrigger(parameter.name) && parameter.standardGiven == nullptr));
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

QStringList CarryOver::adapt(Recipe& recipe, const Document& from, const Document& to) {
    const bool turnsPage = from.file == to.file && from.channelName() == to.channelName();
    const bool sameDepth = from.shape().depth == to.shape().depth;
    const bool sameSize = from.shape().width == to.shape().width && from.shape().height == to.shape().height;
    const Values pinned = turnsPage ? m_pinned : std::exchange(m_pinned, {});
    Values options = recipe.options();
    QStringList said = sameSize ? QStringList() : clearRegions(options);
    for (const Parameter* parameter : selectionParameters()) {
        const Value value = options[parameter->name];
        const auto say = [&](const QString& what) {
            if (recipe.chain.effective(parameter->name) != nullptr)
                said << qs(parameter->title) + ' ' + what;
        };
        if (!dependsOnTheSamples(*parameter, value))
            continue;
        if (!isSet(value)) {
            if (turnsPage && sameDepth) {
                m_pinned.set(parameter->name, parameter->defaultFor(from.source.subject()));
                options.set(parameter->name, m_pinned[parameter->name]);
            }
        } else if (value == pinned[parameter->name] && (!turnsPage || !sameDepth)) {
            options.unset(parameter->name);
        } else if (!sameDepth) {
            options.unset(parameter->name);
            if (isTrigger(parameter->name))
                options.set(parameter->name, parameter->defaultFor(to.source.subject()));
            say("is back at its default, since this image is " + qs(name(to.shape().depth)) + '.');
        } else if (!turnsPage && liesOutside(value, parameter->sliderFor(to.source.subject()))) {
            say("stays at " + numberText(std::get<double>(value)) + ", which lies outside this image's range.");
        }
    }
    recipe.setOptions(options);
    return said;
}

void CarryOver::startWithinRobustRange(Recipe& recipe, const Source& source) {
    Values options = recipe.options();
    if (source.robustRange == source.range || options.has(key::thresh) || recipe.chain.chooser() != nullptr)
        return;
    m_pinned.set(key::thresh, selectionParameter(key::thresh).defaultFor({source.image.shape(), source.robustRange}));
    options.set(key::thresh, m_pinned[key::thresh]);
    recipe.setOptions(options);
}

} // namespace umatscope
