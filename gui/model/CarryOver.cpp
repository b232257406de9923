#include "gui/model/CarryOver.h"

#include "engine/chain/OperationTable.h"
#include "gui/support/Format.h"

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

QStringList clearRegions(Chain& chain) {
    QStringList said;
    for (const Parameter* parameter : selectionParameters()) {
        if (std::holds_alternative<Rect>(chain.selection[parameter->name])) {
            chain.selection.unset(parameter->name);
            said << "The " + qs(parameter->spoken()) + " is cleared, since this image has another size.";
        }
    }
    return said;
}

} // namespace

QStringList CarryOver::adapt(Chain& chain, const Document& from, const Document& to) {
    const bool turnsPage = from.file == to.file && from.channelName() == to.channelName();
    const bool sameDepth = from.shape().depth == to.shape().depth;
    const bool sameSize = from.shape().width == to.shape().width && from.shape().height == to.shape().height;
    const Values pinned = turnsPage ? m_pinned : std::exchange(m_pinned, {});
    QStringList said = sameSize ? QStringList() : clearRegions(chain);
    for (const Parameter* parameter : selectionParameters()) {
        const Value value = chain.selection[parameter->name];
        const auto say = [&](const QString& what) {
            if (chain.effective(parameter->name) != nullptr)
                said << qs(parameter->title) + ' ' + what;
        };
        if (!dependsOnTheSamples(*parameter, value))
            continue;
        if (!isSet(value)) {
            if (turnsPage && sameDepth) {
                m_pinned.set(parameter->name, parameter->defaultFor(from.source.subject()));
                chain.selection.set(parameter->name, m_pinned[parameter->name]);
            }
        } else if (value == pinned[parameter->name] && (!turnsPage || !sameDepth)) {
            chain.selection.unset(parameter->name);
        } else if (!sameDepth) {
            chain.selection.unset(parameter->name);
            if (isTrigger(parameter->name))
                chain.selection.set(parameter->name, parameter->defaultFor(to.source.subject()));
            say("is back at its default, since this image is " + qs(name(to.shape().depth)) + '.');
        } else if (!turnsPage && liesOutside(value, parameter->sliderFor(to.source.subject()))) {
            say("stays at " + numberText(std::get<double>(value)) + ", which lies outside this image's range.");
        }
    }
    return said;
}

void CarryOver::startWithinRobustRange(Chain& chain, const Source& source) {
    if (source.robustRange == source.range || chain.selection.has("thresh") || chain.chooser() != nullptr)
        return;
    m_pinned.set("thresh", selectionParameter("thresh").defaultFor({source.image.shape(), source.robustRange}));
    chain.selection.set("thresh", m_pinned["thresh"]);
}

} // namespace umatscope
