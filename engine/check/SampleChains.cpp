#include "engine/check/SampleChains.h"

#include "engine/base/Overloaded.h"
#include "engine/recipe/OperationTable.h"
#include "kernels/Sources.h"

#include <cmath>

namespace umatscope {
namespace {

Value sampleNumber(const Parameter& parameter, const Numbers& numbers, int variant, const StepInput& stepInput,
                   Dice& dice, Effort effort) {
    if (!numbers.among.empty())
        return 1.0 * numbers.among.at(numbers.among.size() - 1 - variant % numbers.among.size());
    const Range span = parameter.isInSampleUnits() ? parameter.sliderFor(stepInput) : parameter.slider;
    if (span == Range{})
        return parameter.defaultFor(stepInput);
    const double share = parameter.role == Role::BuildOption
                             ? variant / 16.0
                             : dice.real(0, effort == Effort::Tiny && !parameter.isInSampleUnits() ? 0.04 : 1);
    const double value = std::lerp(span.lowest, span.highest, std::min(share, 1.0));
    return numbers.step == 0 ? value : span.lowest + std::floor((value - span.lowest) / numbers.step) * numbers.step;
}

NumberList sampleBounds(const Parameter& parameter, const Intervals& intervals, const StepInput& stepInput,
                        Dice& dice) {
    NumberList bounds;
    for (const Interval& interval : intervals.all) {
        const Range span = parameter.isInSampleUnits() ? parameter.sliderFor(stepInput) : interval.bounds.range;
        const double shift = interval.wraps ? dice.real(0, 1) : 0;
        for (const double share : {dice.real(0, 0.4), dice.real(0.6, 1)}) {
            const double bound = std::lerp(span.lowest, span.highest, std::fmod(share + shift, 1));
            bounds.push_back(interval.bounds.step == 0 ? bound : std::floor(bound));
        }
    }
    return bounds;
}

Value sampleValue(const Parameter& parameter, int variant, const StepInput& stepInput, Dice& dice, Effort effort) {
    return std::visit(
        Overloaded{
            [&](const Numbers& numbers) { return sampleNumber(parameter, numbers, variant, stepInput, dice, effort); },
            [&](const Choices& choices) -> Value { return choices.all.at(variant % choices.all.size()).name; },
            [](const Sizes&) -> Value {
                return WorkSize{8, 2};
            },
            [&](const Regions&) -> Value { return variant % 2 == 0 ? Value() : dice.rectIn(stepInput.shape); },
            [&](const Texts& texts) {
                const std::string& text = texts.samples.at(variant % texts.samples.size());
                return text.empty() ? Value() : Value(text);
            },
            [](const Assignments&) { return Value(); },
            [&](const Intervals& intervals) -> Value { return sampleBounds(parameter, intervals, stepInput, dice); },
            [](const ChosenNumbers&) { return Value(); }, [](const ImageFiles&) { return Value(); },
            [](const SourceFiles&) -> Value {
                return SourceFile{"it's.cl", std::make_shared<const std::string>(kernels::threshold)};
            }},
        parameter.domain);
}

} // namespace

int variantsOf(const Operation& operation) {
    std::size_t most = 1;
    for (const Parameter& parameter : operation.parameters) {
        if (const auto* choices = std::get_if<Choices>(&parameter.domain))
            most = std::max(most, choices->all.size());
        else if (const auto* texts = std::get_if<Texts>(&parameter.domain))
            most = std::max(most, texts->samples.size());
        else if (const auto* numbers = std::get_if<Numbers>(&parameter.domain);
                 numbers != nullptr && !parameter.isTunable)
            most = std::max<std::size_t>(
                {most, numbers->among.size(), parameter.role == Role::BuildOption && numbers->among.empty() ? 4U : 1U});
    }
    return static_cast<int>(most);
}

Chain sampleChain(const Operation& operation, int variant, const StepInput& stepInput, Dice& dice, Effort effort) {
    Step step{&operation};
    for (const Parameter& parameter : operation.parameters) {
        if (parameter.applies(step.values))
            step.values.set(parameter.name, sampleValue(parameter, variant, stepInput, dice, effort));
    }
    if (operation.stage == Stage::Choose || operation.stage == Stage::Select)
        return selecting(step.values);
    Chain chain;
    chain.add(step);
    return chain;
}

} // namespace umatscope
