#include "engine/ops/edited/EditedOperation.h"

#include "engine/ops/threshold/ThresholdOperation.h"

namespace umatscope {

Operation editedOperation() {
    Operation edited = thresholdOperation();
    edited.name = "edited";
    edited.title = "Edited kernel";
    edited.trigger = "kernel";
    edited.parameters.insert(edited.parameters.end(),
                             {{.name = "kernel",
                               .title = "Kernel",
                               .help = "OpenCL C to run in place of the built-in kernel, in a helper process.",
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
                               .jsonName = "time_limit"}});
    edited.onDevice = nullptr;
    edited.inHelper = [](const Values& values) {
        return KernelJob{values.find<SourceFile>("kernel").value(),
                         values.find<std::string>("build-options").value_or(""), values.number("time-limit"),
                         thresholdParamsOf(values), launchChoiceOf(values).over({})};
    };
    return edited;
}

} // namespace umatscope
