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
BuildOptions imageOptions(const KernelPlan& plan, const Directives& directives, const DeviceInfo& device,
                          const Tokens& tokens, const BuildOptions& given) {
    const DeclaredFormat& source = directives.ofKernel(plan.entries.front()).source;
    const DeclaredFormat& result = directives.ofKernel(plan.entries.back()).result;
    const Depth depth = source.depth.value_or(plan.input().depth);
    const int channels = source.channels.value_or(plan.input().channels);
    BuildOptions options;
    const auto offer = [&](const char* name, const std::string& value, bool isAlways) {
        if (!definedValue(name, given) && !declaresItself(tokens, name) &&
            (isAlways || std::ranges::count(tokens, name) > 0))
            options.push_back(fmt::format("-D {}{}{}", name, value.empty() ? "" : "=", value));
    };
    offer("T", openClType(depth), true);
    offer("T1", openClType(depth), true);
    offer("DT", openClType(result.depth.value_or(depth)), false);
    offer("cn", std::to_string(channels), false);
    offer("dcn", std::to_string(result.channels.value_or(channels)), false);
    if (device.hasFp64)
        offer("DOUBLE_SUPPORT", "", false);
    return options;
}

/// Takes the user's values, and the declared defaults where there are none or they no longer fit.
void addDeclared(KernelPlan& plan, const Directives& directives, const BuildOptions& given) {
    for (const Parameter& parameter : directives.parameters) {
        double& value = plan.values.try_emplace(parameter.name, std::get<double>(parameter.standard)).first->second;
        value = accepts(parameter.domain, value) ? value : std::get<double>(parameter.standard);
        if (parameter.role != Role::Argument && !definedValue(parameter.name, given))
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

void addCaptured(KernelPlan& plan, KernelDirectives declared, const Capture& capture) {
    const BuildOptions captured = splitOptions(capture.options);
    if (declared.local.empty() && !plan.local)
        declared.local = tiedLocalSize(plan.options, captured, capture.range);
    plan.options = overriding(captured, plan.options);
    plan.item = declared.item.empty() ? WorkSize{} : sizeOf("item", declared.item, plan.options);
    plan.isLocalFixed = !declared.local.empty();
    if (plan.isLocalFixed && !plan.local)
        plan.local = sizeOf("local", declared.local, plan.options);
}

/// An entry that is one of the passes is the last to run.
std::vector<std::string> entriesOf(const std::string& entry, std::vector<std::string> passes) {
    if (const auto last = std::find(passes.rbegin(), passes.rend(), entry); !entry.empty())
        passes.erase(last.base(), passes.end());
    return passes.empty() ? std::vector{entry} : passes;
}

void addInputs(KernelPlan& plan, const Values& values, const StepInput& input) {
    NamedImages images = values.find(key::input).value_or(NamedImages());
    for (const auto& [name, file] : images)
        plan.inputs[name] = file.image.shape();
    if (userKernelOperation(Stage::Select).looksBack(values)) {
        plan.inputs[previousSource] = input.shape;
        images[previousSource].colours = input.colours;
    }
    images[""].colours = input.colours;
    for (const auto& [name, file] : images) {
        if (!file.colours.empty())
            plan.colours[name] = file.colours.shape();
    }
}

KernelPlan thresholdPlan(const Values& values, const StepInput& input) {
    const ThresholdParams params = thresholdParamsOf(values);
    const LaunchConfig launch = launchChoiceOf(values).over({});
    const auto [thresh, maxval, lowest] = thresholdConstants(input.shape.depth, params);
    KernelPlan plan{.kind = KernelPlan::Kind::Threshold,
                    .name = "threshold",
                    .entries = {"threshold"},
                    .source = sourceIn(values),
                    .options = thresholdOptions(input.device, input.shape.depth, params.type, launch),
                    .inputs = {{"", input.shape}},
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
    const Directives directives = Directives::of(source, splitOptions(input.capture ? input.capture->options : ""));
    const Tokens tokens = tokensOf(source);
    const std::vector<std::string> names = kernelNamesIn(tokens);
    const BuildOptions given = splitOptions(valueText(values[key::buildOptions]));
    const std::string entry = valueText(values[key::entry]);
    KernelPlan plan{.kind = input.capture ? KernelPlan::Kind::Replay : KernelPlan::Kind::Bound,
                    .entries = input.capture ? std::vector{entry} : entriesOf(entry, directives.passes),
                    .source = source,
                    .inputs = {{"", input.shape}},
                    .inputRange = input.range,
                    .local = values.find(key::localSize),
                    .values = values.find(key::set).value_or(NamedNumbers()),
                    .result = input.shape};
    plan.name = !plan.entries.back().empty() ? join(plan.entries, ", ") : names.size() == 1 ? names.front() : "kernel";
    if (plan.kind == KernelPlan::Kind::Bound) {
        plan.source += directives.tableSource;
        plan.tables = directives.tables;
        plan.samplers = directives.samplers;
        addInputs(plan, values, input);
        plan.options = imageOptions(plan, directives, input.device, tokens, given);
        plan.isLocalFixed = std::ranges::none_of(
            plan.entries, [&](const std::string& each) { return directives.ofKernel(each).local.empty(); });
    }
    addDeclared(plan, directives, given);
    if (input.capture)
        addCaptured(plan, directives.ofKernel(entry), *input.capture);
    plan.vectorWidth = vectorWidthOf(plan);
    if (plan.isLocalFixed && values.has(key::localSize))
        throw Error("the kernel's source sets its local size, so no other can be given");
    return plan;
}

} // namespace

PixelFormat KernelPlan::formatOfInput(const std::string& picture) const {
    const Shape& shape = inputs.contains(picture) ? inputs.at(picture) : input();
    return {.depth = shape.depth,
            .channels = shape.channels,
            .range = sampleBytes(shape.depth) > 2 ? std::optional(inputRange) : std::nullopt};
}

KernelPlan KernelPlan::upTo(std::size_t pass) const {
    KernelPlan shorter = *this;
    shorter.passes.resize(pass + 1);
    shorter.result.depth = passes.at(pass).shown.depth;
    shorter.result.channels = passes.at(pass).shown.channels;
    return shorter;
}

KernelPlan KernelPlan::resized(WorkSize size) const {
    KernelPlan other = *this;
    const auto resize = [&](Shape& shape) {
        if (shape.width == result.width && shape.height == result.height)
            shape = {static_cast<int>(size.x), static_cast<int>(size.y), shape.channels, shape.depth};
    };
    for (auto& [picture, shape] : other.inputs)
        resize(shape);
    resize(other.result);
    return other;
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
