#include "engine/ops/automatic/AutomaticOperation.h"

#include "engine/ops/Presentation.h"
#include "engine/ops/automatic/AutoThresh.h"
#include "engine/ops/automatic/Otsu.h"
#include "engine/ops/histogram/Samples.h"
#include "engine/ops/threshold/ThresholdOperation.h"

namespace umatscope {
namespace {

Parameter methodParameter() {
    Choices choices{.noun = "a method"};
    for (const AutoMethod& method : autoMethods())
        choices.all.push_back({std::string(method.name), std::string(method.title), std::string(method.idea)});
    return {.name = "method",
            .title = "Method",
            .help = "A method chooses it for each image.",
            .role = Role::Host,
            .domain = choices,
            .placement = Placement::None,
            .optionName = "thresh"};
}

Chosen choose(Samples& samples, const Values& values) {
    AutoThresh found = chooseThresh(*findAutoMethod(values.word("method")), samples);
    return {{{"thresh", found.value}}, std::move(found.notices)};
}

} // namespace

Operation automaticOperation() {
    return {.name = "automatic",
            .title = "Automatic thresh",
            .stage = Stage::Choose,
            .parameters = {methodParameter(), regionParameter()},
            .trigger = "method",
            .chooses = "thresh",
            .presentation = presented({.synonyms = "automatic auto threshold global"}),
            .onDevice = queueOtsu,
            .choose = choose};
}

} // namespace umatscope
