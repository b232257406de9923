#include "engine/ops/edited/EditedOperation.h"

#include "engine/ops/edited/KernelPlan.h"
#include "engine/ops/edited/SourceText.h"
#include "engine/ops/threshold/ThresholdOperation.h"

namespace umatscope {
namespace {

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

} // namespace

Operation editedOperation() {
    Operation edited = thresholdOperation();
    edited.name = "edited";
    edited.title = "Edited kernel";
    edited.trigger = "kernel";
    std::ranges::move(sourceParameters(), std::back_inserter(edited.parameters));
    edited.onDevice = nullptr;
    edited.inHelper = thresholdPlan;
    return edited;
}

Operation ownKernelOperation(Stage stage) {
    Parameter localSize = *thresholdOperation().find("local-size");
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
    return {.name = "kernel",
            .title = "Your kernel",
            .help = "A kernel of your own, bound by its signature.",
            .stage = stage,
            .parameters = parameters,
            .trigger = stage == Stage::Select ? "entry" : "",
            .inHelper = ownPlan};
}

void settleEntry(Values& selection) {
    const auto kernel = selection.find<SourceFile>("kernel");
    const std::string entry = valueText(selection["entry"]);
    if (!kernel)
        return;
    const bool isThreshold = (entry.empty() || entry == "threshold") && mayBeThreshold(tokensOf(*kernel->text));
    selection.set("entry", isThreshold ? Value() : entry);
}

} // namespace umatscope
