#include "engine/userkernel/UserKernelRun.h"

#include "engine/userkernel/source/ScalarType.h"
#include "engine/userkernel/source/SourceText.h"

#include <fmt/format.h>

#include <cstring>
#include <numeric>

namespace umatscope {
namespace {

Parameter scalarParameter(const BoundArgument& scalar, const std::vector<Parameter>& declared, const KernelPlan& plan) {
    const ScalarType& type = *ValueType::of(scalar.type).scalar;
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

/// Gives each lane its control, and says what is amiss with its value.
void describeNumbers(UserKernelRun& run, const BoundArgument& argument, const std::vector<Parameter>& declared,
                     std::vector<std::string>& notices) {
    const NamedNumbers& given = run.plan.values;
    for (std::size_t lane = 0; lane < argument.lanes.size(); ++lane) {
        Parameter& parameter = run.parameters.emplace_back(scalarParameter(argument, declared, run.plan));
        const std::string name = parameter.title = parameter.name =
            laneName(argument.name, lane, argument.lanes.size());
        const double value = run.values[name] = argument.lanes[lane];
        const auto wanted = given.find(given.contains(name) ? name : argument.name);
        if (wanted == given.end())
            notices.push_back(fmt::format("Nothing sets the kernel's argument {}, so it is {}.", name, value));
        else if (ValueType::of(argument.type).scalar->isWhole && wanted->second != value)
            notices.push_back(fmt::format("The kernel's argument {} is {}, since its type {} cannot hold {}.", name,
                                          value, argument.type, wanted->second));
    }
}

void describeArguments(UserKernelRun& run, const std::vector<Parameter>& declared, std::vector<std::string>& notices) {
    using enum BoundArgument::Gets;
    for (const BoundArgument& argument : run.found.arguments) {
        if (argument.gets == Numbers)
            describeNumbers(run, argument, declared, notices);
        else if (argument.gets == Further && !run.plan.further.contains(argument.name))
            notices.push_back(fmt::format("The kernel's source {} has no image of its own, so it gets the first one.",
                                          argument.name));
        else if ((argument.gets == Buffer || argument.gets == Local) && !run.plan.buffers.contains(argument.name))
            notices.push_back(fmt::format(
                "Nothing declares {0}, so it has {1}. A line such as \"// umat: buffer {0} {2}[256]\" sets that.",
                argument.name,
                argument.entries > 0 ? fmt::format("{} entries", argument.entries)
                                     : "one entry for each work-item of a group",
                argument.type));
    }
}

} // namespace

NumberList ResultBuffer::numbers() const {
    const ValueType entry = ValueType::of(type);
    return visitScalar(*entry.scalar, [&]<class Number>(Number number) {
        NumberList all;
        for (std::size_t at = 0; at < bytes.size(); at += sizeof(number)) {
            std::memcpy(&number, &bytes[at], sizeof(number));
            if (at % entry.bytes() < entry.lanes * sizeof(number))
                all.push_back(static_cast<double>(number));
        }
        return all;
    });
}

std::vector<std::string> UserKernelRun::furtherSources() const {
    std::vector<std::string> names;
    for (const BoundArgument& argument : found.arguments) {
        if (argument.gets == BoundArgument::Gets::Further)
            names.push_back(argument.name);
    }
    return names;
}

std::vector<std::string> UserKernelRun::describeParameters() {
    if (plan.kind == KernelPlan::Kind::Threshold)
        return {};
    std::vector<std::string> notices;
    const std::vector<Parameter> declared = Directives::of(plan.source).parameters;
    describeArguments(*this, declared, notices);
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
        } else if (!values.contains(parameter.name) && !values.contains(laneName(parameter.name, 0, 2)) &&
                   parameter.role == Role::Argument && plan.entry.empty()) {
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

std::uint64_t UserKernelRun::differingBytes() const {
    return std::accumulate(found.differingBytes.begin(), found.differingBytes.end(), std::uint64_t{0});
}

} // namespace umatscope
