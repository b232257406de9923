#include "engine/ops/Operation.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

namespace umatscope {

Values Step::withDefaults(const StepInput& stepInput) const {
    Values all = values;
    for (const Parameter& parameter : operation->parameters) {
        if (!all.has(parameter.name))
            all.set(parameter.name, parameter.defaultFor(stepInput, all));
    }
    return all;
}

std::string Step::text() const {
    std::vector<std::string> parts;
    for (const Parameter& parameter : operation->parameters) {
        const Value& value = values[parameter.name];
        if (parameter.isShared)
            continue;
        // A step with a source file names its other values, since most of them are left out.
        if (!operation->takesSource() || std::holds_alternative<NamedNumbers>(value))
            parts.push_back(valueText(value));
        else if (const auto* images = std::get_if<NamedImages>(&value))
            std::ranges::transform(*images, std::back_inserter(parts), [&](const auto& named) {
                return parameter.name + '=' + valueText(NamedImages{named});
            });
        else if (std::holds_alternative<SourceFiles>(parameter.domain))
            parts.insert(parts.begin(), valueText(value));
        else if (!valueText(value).empty() && value != parameter.standard)
            parts.push_back(parameter.name + '=' + valueText(value));
    }
    return operation->name + (parts.empty() ? "" : ':' + join(parts, ","));
}

std::string whyUnfit(const Port& port, const Content& input) {
    const Shape& shape = input.shape;
    if (port.kind == DataKind::Mask && (input.kind != DataKind::Mask || shape.channels > 1))
        return "needs a binary result of one channel, and " +
               (shape.channels > 1 ? fmt::format("this one has {} channels", shape.channels)
                                   : std::string(input.whyNoMask));
    if (port.channels == 3 && shape.channels != 3)
        return "needs a colour image, and this one is grey";
    if (port.channels == 1 && shape.channels != 1)
        return "works on one channel. Choose one, or grey";
    if (port.depths.empty() || std::ranges::count(port.depths, shape.depth) > 0)
        return {};
    std::vector<std::string> names;
    std::ranges::transform(port.depths, std::back_inserter(names),
                           [](Depth depth) { return std::string(name(depth)); });
    return fmt::format("works on {}, and this image is {}", listText(names, "and"), name(shape.depth));
}

void requireFit(const Operation& operation, const Content& input) {
    const std::string why = whyUnfit(operation.takes.front(), input);
    if (why.empty())
        return;
    const std::string cause = operation.name + ' ' + why;
    const bool lacksColour = operation.needsColour() && input.shape.channels != 3;
    throw Error(cause + (lacksColour ? ". Choose another method" : ""), {.withoutAdvice = lacksColour ? cause : ""});
}

std::vector<Port> maskAndNoData() {
    return {{.kind = DataKind::Mask}, {Port::From::NoDataOfSource}};
}

} // namespace umatscope
