#include "engine/userkernel/UserKernelRun.h"

#include "engine/base/Text.h"
#include "engine/userkernel/binding/PassSizes.h"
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
                        .slider = {0, !type.isWhole                                             ? 10
                                      : type.bytes == 2 && sampleBytes(plan.input().depth) == 2 ? type.range.highest
                                                                                                : 255}};
    parameter.domain = Numbers{.range = type.range, .step = type.isWhole ? 1 : 0};
    parameter.slider = {type.held(parameter.slider.lowest), type.held(parameter.slider.highest)};
    parameter.sliderStep = type.isWhole ? 1 : 0;
    return parameter;
}

/// Gives each lane its control, and says what is amiss with its value.
void describeSliders(UserKernelRun& run, const BoundArgument& argument, const NumberList& lanes,
                     const std::vector<Parameter>& declared, std::vector<std::string>& notices) {
    const NamedNumbers& given = run.plan.values;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        const std::string name = laneName(argument.name, lane, lanes.size());
        if (!run.values.emplace(name, lanes[lane]).second)
            continue;
        Parameter& parameter = run.parameters.emplace_back(scalarParameter(argument, declared, run.plan));
        parameter.title = parameter.name = name;
        const auto wanted = given.find(given.contains(name) ? name : argument.name);
        if (wanted == given.end())
            notices.push_back(fmt::format("Nothing sets the kernel's argument {}, so it is {}.", name, lanes[lane]));
        else if (ValueType::of(argument.type).scalar->isWhole && wanted->second != lanes[lane])
            notices.push_back(fmt::format("The kernel's argument {} is {}, since its type {} cannot hold {}.", name,
                                          lanes[lane], argument.type, wanted->second));
    }
}

void describeArguments(UserKernelRun& run, const BoundPass& pass, const Directives& directives,
                       std::vector<std::string>& notices) {
    using enum BoundArgument::Gets;
    const PassSizes sizes(run.plan, pass);
    for (const BoundArgument& argument : pass.arguments) {
        std::string notice;
        if (argument.gets == Sliders)
            describeSliders(run, argument, sizes.lanesOf(argument), directives.parameters, notices);
        else if (argument.gets == Further && !run.plan.inputs.contains(argument.name))
            notice =
                fmt::format("The kernel's source {} has no image of its own, so it gets the first one.", argument.name);
        else if ((argument.gets == Buffer || argument.gets == Local) && !directives.buffers.contains(argument.name))
            notice = fmt::format("Nothing declares {0}, so it has {1} entries. A line such as \"// umat: buffer {0} "
                                 "{2}[{1}]\" sets that.",
                                 argument.name, sizes.entriesOf(argument), argument.type);
        else if (argument.gets == Sampler && !directives.samplers.contains(argument.name))
            notice = fmt::format("Nothing declares {0}, so it takes the nearest pixel and repeats the border. A line "
                                 "such as \"// umat: sampler {0} nearest zero\" sets that.",
                                 argument.name);
        else if (argument.gets == Result && argument.picture != pass.picture && !argument.isInPlace &&
                 &pass == &run.plan.passes.back())
            notice = fmt::format(
                "The kernel's result {0} is not shown. The line \"// umat: bind {0} = result\" shows it instead.",
                argument.name);
        if (!notice.empty() && std::ranges::count(notices, notice) == 0)
            notices.push_back(notice);
    }
}

/// Whether a table or a formula follows that slider.
bool isUsedIn(const KernelPlan& plan, const std::string& slider) {
    const auto mentions = [&](const std::vector<std::string>& formulas) {
        return std::ranges::count(tokensOf(join(formulas, " ")), slider) > 0;
    };
    return std::ranges::any_of(plan.tables, mentions, &KernelTable::sliders) ||
           std::ranges::any_of(plan.passes, [&](const BoundPass& pass) {
               return mentions(pass.global) || std::ranges::any_of(pass.arguments, mentions, &BoundArgument::formulas);
           });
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
    for (const BoundPass& pass : plan.passes) {
        for (const BoundArgument& argument : pass.arguments) {
            if (argument.gets == BoundArgument::Gets::Further && std::ranges::count(names, argument.name) == 0)
                names.push_back(argument.name);
        }
    }
    return names;
}

std::vector<std::string> UserKernelRun::describeParameters() {
    if (plan.kind == KernelPlan::Kind::Threshold)
        return {};
    std::vector<std::string> notices = plan.doubts;
    const Directives directives = Directives::of(plan.source);
    for (const BoundPass& pass : plan.passes)
        describeArguments(*this, pass, directives, notices);
    for (const Parameter& parameter : directives.parameters) {
        const double value = plan.values.at(parameter.name);
        if (parameter.role == Role::BuildOption && declaresItself(tokensOf(plan.source), parameter.name))
            notices.push_back(fmt::format(
                "The source's own #define {0} overrides its control. Put it inside #ifndef {0}.", parameter.name));

        // The user's own build options can override a define.
        const bool isInForce = definedValue(parameter.name, plan.options) == std::to_string(static_cast<int>(value));
        if (!values.contains(parameter.name) &&
            (parameter.role == Role::Argument ? isUsedIn(plan, parameter.name) : isInForce)) {
            parameters.push_back(parameter);
            values[parameter.name] = value;
        } else if (!values.contains(parameter.name) && !values.contains(laneName(parameter.name, 0, 2)) &&
                   parameter.role == Role::Argument && plan.entries.back().empty()) {
            notices.push_back(fmt::format(
                "The slider {} has no effect, since neither an argument nor a table has that name.", parameter.name));
        }
    }
    const BoundArgument* last = plan.passes.empty() ? nullptr : plan.passes.back().result();
    if (const Shape& result = plan.result; found.unwrittenPixels > 0 && last != nullptr &&
                                           last->form == BoundArgument::Form::Stepped &&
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
