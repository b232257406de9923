#include "engine/userkernel/UserKernelOperation.h"

#include "engine/base/Text.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/call/DeviceCall.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/userkernel/KernelPlan.h"
#include "engine/userkernel/UserKernelRun.h"
#include "engine/userkernel/helper/HelperRunner.h"
#include "engine/userkernel/source/SourceText.h"
#include <fmt/format.h>
#include <utility>

namespace umatscope {
namespace {

Content unknown(Content content) {
    content.kind = DataKind::Unknown;
    content.whyNoMask =
        "your kernel's result is not just 0 and one other value. Remove that step, or change the kernel";
    return content;
}

std::vector<Parameter> sourceParameters() {
    return {{.name = "kernel",
             .title = "Kernel",
             .help = "OpenCL C to run in place of the built-in kernel, in a helper process. Any kernel but our "
                     "threshold is bound by its signature.",
             .role = Role::Host,
             .domain = SourceFiles{},
             .placement = Placement::None},
            {.name = "build-options",
             .title = "Extra build options",
             .help = "Extra build options for the edited kernel, such as \"-D N=4\".",
             .role = Role::BuildOption,
             .domain = Texts{},
             .placement = Placement::None,
             .jsonName = "build_options"},
            {.name = "time-limit",
             .title = "Time limit",
             .help = "The seconds after which a launch of the edited kernel is stopped.",
             .role = Role::Host,
             .domain = Numbers{.range = {0, Numbers::finite}, .excludesLowest = true},
             .standard = defaultTimeLimit,
             .placement = Placement::None,
             .jsonName = "time_limit"}};
}

void runKernel(const DeviceCall& call) {
    try {
        call.result = HelperRunner::of(call.resources).run(call);
    } catch (const Error& error) {
        ErrorDetails details = error.details();
        details.isOfUserCode = true;
        throw Error(error.what(), details);
    }
}

Operation describeEdited() {
    Operation edited = thresholdOperation();
    edited.name = "edited";
    edited.title = "Edited kernel";
    edited.trigger = "kernel";
    std::ranges::move(sourceParameters(), std::back_inserter(edited.parameters));
    Presentation presentation = presentationOf(edited);
    presentation.code = nullptr;
    edited.presentation = presented(presentation);
    edited.takesQueuedInput = false;
    edited.isUntrusted = edited.isCostlyToStop = edited.comparesWithHost = true;
    edited.onDevice = runKernel;
    edited.gives = [](const Values& values, Content input) {
        return unknown(thresholdOperation().gives(values, input));
    };
    return edited;
}

/// Whether the text has a parameter of that name, for which no image is given.
bool takesPrevious(const Values& values) {
    const auto file = values.find(key::kernel);
    if (!file || !file->text || file->text->find(previousSource) == std::string::npos ||
        values.find(key::input).value_or(NamedImages()).contains(previousSource))
        return false;
    const Tokens tokens = tokensOf(*file->text);
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        if (tokens[i] == previousSource && (tokens[i + 1] == "," || tokens[i + 1] == ")") &&
            std::ranges::count(std::array{"*", "const", "restrict", "image2d_t"}, tokens[i - 1]) > 0)
            return true;
    }
    return false;
}

Operation describeUserKernel(Stage stage) {
    Parameter localSize = *thresholdOperation().find(key::localSize);
    localSize.standardFor = nullptr;
    std::vector<Parameter> parameters{localSize};
    std::ranges::move(sourceParameters(), std::back_inserter(parameters));
    parameters.push_back({.name = "entry",
                          .title = "Entry",
                          .help = "The kernel to run, where the source has several.",
                          .role = Role::Host,
                          .domain = Texts{},
                          .placement = Placement::None});
    parameters.push_back({.name = "set",
                          .title = "Values",
                          .help = "A value for one of the kernel's own arguments or declared defines. It may repeat.",
                          .domain = Assignments{},
                          .placement = Placement::None});
    parameters.push_back(
        {.name = "input",
         .title = "Further sources",
         .help = "An image for a further source of the kernel, read with the same channel. It may repeat.",
         .domain = ImageFiles{},
         .placement = Placement::None,
         .jsonName = "inputs",
         .spokenName = "a further source"});
    return {.name = "kernel",
            .title = "Your kernel",
            .help = "A kernel of your own, bound by its signature.",
            .stage = stage,
            .parameters = parameters,
            .trigger = stage == Stage::Select ? "entry" : "",
            .takes = {{}, {Port::From::FrameBefore}},
            .gives =
                [](const Values&, Content input) {
                    return unknown({input.shape, input.range});
                },
            .presentation = presented({.synonyms = "opencl custom code write kernel"}),
            .isUntrusted = true,
            .isCostlyToStop = true,
            .onDevice = runKernel,
            .looksBack = takesPrevious};
}

} // namespace

const Operation& editedOperation() {
    static const Operation operation = describeEdited();
    return operation;
}

const Operation& userKernelOperation(Stage stage) {
    static const std::array all{describeUserKernel(Stage::Prepare), describeUserKernel(Stage::Select),
                                describeUserKernel(Stage::Clean)};
    return *std::ranges::find(all, stage, &Operation::stage);
}

void settleEntry(Values& options) {
    const auto kernel = options.find(key::kernel);
    const std::string entry = valueText(options[key::entry]);
    if (!kernel)
        return;
    const bool isThreshold = (entry.empty() || entry == "threshold") && mayBeThreshold(tokensOf(*kernel->text));
    options.set(key::entry, isThreshold ? Value() : entry);
}

} // namespace umatscope
