#include "engine/userkernel/KernelPlan.h"

#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/capture/Variation.h"
#include "engine/ops/TypeNames.h"
#include "engine/ops/threshold/DeviceThreshold.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/source/SourceText.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

std::string sourceIn(const Values& values) {
    const std::string& text = *std::get<SourceFile>(values[key::kernel]).text;
    // An empty string is an invalid source, where a blank one merely lacks the kernel.
    return text.empty() ? "\n" : text;
}

/// Keeps "-D" with its name, and leaves each option as it was typed.
void appendOptions(BuildOptions& options, const std::string& text) {
    for (const std::string& word : split(text, ' ')) {
        if (word.starts_with('-'))
            options.push_back(word);
        else
            options.back() += ' ' + word;
    }
}

/// What describes the image, as far as neither the source nor the user's options have a use for those names.
BuildOptions imageOptions(const KernelPlan& plan, const DeviceInfo& device, const Tokens& tokens,
                          const BuildOptions& given) {
    BuildOptions options;
    const auto offer = [&](const char* name, const std::string& value, bool isAlways) {
        if (!definedValue(name, given) && !declaresItself(tokens, name) &&
            (isAlways || std::ranges::count(tokens, name) > 0))
            options.push_back(fmt::format("-D {}{}{}", name, value.empty() ? "" : "=", value));
    };
    offer("T", openClType(plan.input.depth), true);
    offer("T1", openClType(plan.input.depth), true);
    offer("DT", openClType(plan.result.depth), false);
    offer("cn", std::to_string(plan.input.channels), false);
    offer("dcn", std::to_string(plan.result.channels), false);
    if (device.hasFp64)
        offer("DOUBLE_SUPPORT", "", false);
    return options;
}

/// Takes the user's values, and the declared defaults where there are none or they no longer fit.
void addDeclared(KernelPlan& plan, const Directives& directives, const BuildOptions& given) {
    for (const Parameter& parameter : directives.parameters) {
        double& value = plan.values.try_emplace(parameter.name, std::get<double>(parameter.standard)).first->second;
        value = accepts(parameter.domain, value) ? value : std::get<double>(parameter.standard);
        if (parameter.role == Role::Argument)
            plan.sliders.push_back(parameter.name);
        else if (!definedValue(parameter.name, given))
            plan.options.push_back(fmt::format("-D {}={}", parameter.name, static_cast<int>(value)));
    }
    plan.options.insert(plan.options.end(), given.begin(), given.end());
}

WorkSize sizeOf(const char* directive, const std::vector<std::string>& words, const BuildOptions& options) {
    const auto side = [&](const std::string& word) { return std::string(definedValue(word, options).value_or(word)); };
    const Value size = parseValue(Sizes{}, side(words.at(0)) + 'x' + side(words.at(1)));
    if (!isSet(size))
        throw Error(fmt::format("\"umat: {} {}\" takes whole numbers from 1, or the names of declared defines",
                                directive, join(words, " ")));
    return std::get<WorkSize>(size);
}

/// As with OpenCV, a T that is wider than a pixel makes `cols` count vectors.
int vectorWidthOf(const KernelPlan& plan) {
    const std::string_view type = definedValue("T", plan.options).value_or("");
    const std::size_t digits = type.find_first_of("0123456789");
    const Value width = digits == std::string_view::npos || !isBuiltInType(type)
                            ? Value()
                            : parseValue(Numbers{.among = {2, 4, 8, 16}}, type.substr(digits));
    return isSet(width) ? static_cast<int>(std::get<double>(width)) : 0;
}

/// Kernels that share local memory are mostly written for 16 x 16.
WorkSize usualLocalSize(const Tokens& tokens, const DeviceInfo& device) {
    if (std::ranges::count(tokens, "get_local_id") > 0)
        return {16, 16};
    return device.kind == DeviceKind::Cpu ? WorkSize{128, 1} : WorkSize{64, 4};
}

void addCaptured(KernelPlan& plan, Directives& directives, const Capture& capture) {
    const BuildOptions captured = splitOptions(capture.options);
    if (directives.local.empty() && !plan.local)
        directives.local = tiedLocalSize(plan.options, captured, capture.range);
    plan.options = overriding(captured, plan.options);
}

KernelPlan thresholdPlan(const Values& values, const StepInput& input) {
    const ThresholdParams params = thresholdParamsOf(values);
    const LaunchConfig launch = launchChoiceOf(values).over({});
    const auto [thresh, maxval, lowest] = thresholdConstants(input.shape.depth, params);
    KernelPlan plan{.kind = KernelPlan::Kind::Threshold,
                    .name = "threshold",
                    .entry = "threshold",
                    .source = sourceIn(values),
                    .options = thresholdOptions(input.device, input.shape.depth, params.type, launch),
                    .input = input.shape,
                    .result = input.shape,
                    .vectorWidth = launch.vectorWidth,
                    .item = {1, static_cast<std::size_t>(launch.stride)},
                    .local = launch.local,
                    .isLocalAWish = launch.local == defaultLaunch(input.device, input.shape.depth).local,
                    .values = {{"thresh", thresh}, {"maxval", maxval}, {"lowest", lowest}}};
    appendOptions(plan.options, valueText(values[key::buildOptions]));
    return plan;
}

KernelPlan userKernelPlan(const Values& values, const StepInput& input) {
    const std::string source = sourceIn(values);
    Directives directives = Directives::of(source, splitOptions(input.capture ? input.capture->options : ""));
    const Tokens tokens = tokensOf(source);
    const std::vector<std::string> names = kernelNamesIn(tokens);
    const BuildOptions given = splitOptions(valueText(values[key::buildOptions]));
    KernelPlan plan{.kind = input.capture ? KernelPlan::Kind::Replay : KernelPlan::Kind::Bound,
                    .entry = valueText(values[key::entry]),
                    .source = source,
                    .input = input.shape,
                    .result = input.shape,
                    .local = values.find(key::localSize),
                    .values = values.find(key::set).value_or(NamedNumbers())};
    plan.name = !plan.entry.empty() ? plan.entry : names.size() == 1 ? names.front() : "kernel";
    if (plan.kind == KernelPlan::Kind::Bound) {
        plan.source += directives.tableSource;
        plan.tables = directives.tables;
        plan.buffers = directives.buffers;
        plan.samplers = directives.samplers;
        for (const auto& [name, file] : values.find(key::input).value_or(NamedImages()))
            plan.further[name] = file.image.shape();
        if (userKernelOperation(Stage::Select).looksBack(values))
            plan.further[previousSource] = input.shape;
        plan.result.depth = directives.depth.value_or(input.shape.depth);
        plan.result.channels = directives.channels.value_or(input.shape.channels);
        plan.range = directives.range;
        plan.options = imageOptions(plan, input.device, tokens, given);
    }
    addDeclared(plan, directives, given);
    if (input.capture)
        addCaptured(plan, directives, *input.capture);
    plan.vectorWidth = vectorWidthOf(plan);
    plan.item = directives.item.empty() ? WorkSize{} : sizeOf("item", directives.item, plan.options);
    plan.isLocalFixed = !directives.local.empty();
    if (plan.isLocalFixed && plan.local)
        throw Error("the kernel's source sets its local size, so no other can be given");
    if (plan.isLocalFixed)
        plan.local = sizeOf("local", directives.local, plan.options);
    plan.isLocalAWish = !plan.local && plan.kind == KernelPlan::Kind::Bound;
    if (plan.isLocalAWish)
        plan.local = usualLocalSize(tokens, input.device);
    return plan;
}

} // namespace

std::size_t KernelPlan::columns() const {
    return vectorWidth > 0 ? divideUp(result.rowSamples(), vectorWidth) : result.width;
}

WorkSize KernelPlan::global() const {
    return {divideUp(columns(), item.x), divideUp(result.height, item.y)};
}

NdRange replayRange(const KernelPlan& plan, const NdRange& captured) {
    const std::optional<NdRange> range = variedRange(captured, plan.item, plan.local);
    if (!range)
        throw Error("the captured launch has one dimension, and so must its local size and its item");
    return *range;
}

KernelPlan planOf(const Step& step, const StepInput& input) {
    if (step.operation->takesSource())
        return (step.operation->hasHostVersion() ? thresholdPlan : userKernelPlan)(step.values, input);
    Values values = step.values;
    values.set(key::kernel, SourceFile{{}, std::make_shared<const std::string>(kernels::threshold)});
    return thresholdPlan(values, input);
}

} // namespace umatscope
