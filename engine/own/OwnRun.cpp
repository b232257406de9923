#include "engine/own/OwnRun.h"

#include "engine/own/source/ScalarType.h"
#include "engine/own/source/SourceText.h"

#include <fmt/core.h>

#include <numeric>

namespace umatscope {
namespace {

Parameter scalarParameter(const BoundArgument& scalar, const std::vector<Parameter>& declared, const KernelPlan& plan) {
    const ScalarType& type = *ScalarType::find(scalar.type);
    const auto known = std::ranges::find(declared, scalar.name, &Parameter::name);
    Parameter parameter =
        known != declared.end()
            ? *known
            : Parameter{.name = scalar.name,
                        .title = scalar.name,
                        .help =
                            fmt::format("A line such as \"// umat: slider {} 0..8 = 1\" sets its range.", scalar.name),
                        .standard = undeclaredScalar,
                        .slider = {0, !type.isWhole                                           ? 10
                                      : type.bytes == 2 && sampleBytes(plan.input.depth) == 2 ? type.range.highest
                                                                                              : 255}};
    parameter.domain = Numbers{.range = type.range, .step = type.isWhole ? 1 : 0};
    parameter.slider = {type.held(parameter.slider.lowest), type.held(parameter.slider.highest)};
    parameter.sliderStep = type.isWhole ? 1 : 0;
    return parameter;
}

} // namespace

std::vector<std::string> OwnRun::describeParameters() {
    if (plan.kind == KernelPlan::Kind::Threshold)
        return {};
    std::vector<std::string> notices;
    const std::vector<Parameter> declared = Directives::of(plan.source).parameters;
    for (const BoundArgument& argument : found.arguments) {
        if (argument.gets != BoundArgument::Gets::Scalar)
            continue;
        parameters.push_back(scalarParameter(argument, declared, plan));
        values[argument.name] = argument.value;
        if (!plan.values.contains(argument.name))
            notices.push_back(
                fmt::format("Nothing sets the kernel's argument {}, so it is {}.", argument.name, argument.value));
        else if (const double wanted = plan.values.at(argument.name);
                 ScalarType::find(argument.type)->isWhole && wanted != argument.value)
            notices.push_back(fmt::format("The kernel's argument {} is {}, since its type {} cannot hold {}.",
                                          argument.name, argument.value, argument.type, wanted));
    }
    for (const Parameter& parameter : declared) {
        const double value = plan.values.at(parameter.name);
        if (parameter.role == Role::BuildOption && declaresItself(tokensOf(plan.source), parameter.name))
            notices.push_back(fmt::format(
                "The source's own #define {0} overrides its control. Put it inside #ifndef {0}.", parameter.name));
        const bool feedsTable = std::ranges::any_of(plan.tables, [&](const KernelTable& table) {
            return std::ranges::count(table.inputs, parameter.name) > 0;
        });
        // The user's own build options can override a define.
        const bool isInForce = definedValue(parameter.name, plan.options) == std::to_string(static_cast<int>(value));
        if (!values.contains(parameter.name) && (parameter.role == Role::Argument ? feedsTable : isInForce)) {
            parameters.push_back(parameter);
            values[parameter.name] = value;
        } else if (!values.contains(parameter.name) && parameter.role == Role::Argument && plan.entry.empty()) {
            notices.push_back(fmt::format(
                "The slider {} has no effect, since neither an argument nor a table has that name.", parameter.name));
        }
    }
    if (const Shape& result = plan.result; found.unwrittenPixels > 0 && plan.kind == KernelPlan::Kind::Bound &&
                                           (result.depth != Depth::U8 || result.channels > 1))
        notices.push_back(fmt::format("The result has {} channel{} of {}. A kernel that is written for one channel of "
                                      "bytes leaves most of that unwritten: use T and cn.",
                                      result.channels, result.channels > 1 ? "s" : "", name(result.depth)));
    return notices;
}

std::uint64_t OwnRun::differingBytes() const {
    return std::accumulate(found.differingBytes.begin(), found.differingBytes.end(), std::uint64_t{0});
}

} // namespace umatscope
