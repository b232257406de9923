#include "engine/recipe/OperationTable.h"

#include "engine/ops/automatic/AutomaticOperation.h"
#include "engine/ops/blur/Blur.h"
#include "engine/ops/classes/Classes.h"
#include "engine/ops/hat/Hat.h"
#include "engine/ops/hsv/Hsv.h"
#include "engine/ops/invert/Invert.h"
#include "engine/ops/local/LocalOperation.h"
#include "engine/ops/median/Median.h"
#include "engine/ops/morphology/Morphology.h"
#include "engine/ops/motion/Motion.h"
#include "engine/ops/objects/Objects.h"
#include "engine/ops/range/RangeOperation.h"
#include "engine/ops/sieve/Keep.h"
#include "engine/ops/sieve/Sieve.h"
#include "engine/ops/split/Split.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/helper/BinaryHelper.h"

#include <deque>
#include <stdexcept>

namespace umatscope {
namespace {

std::vector<const Parameter*> mergeSelectionParameters() {
    std::vector<const Parameter*> merged;
    const auto placeOf = [&](const Parameter& parameter) {
        return std::ranges::find(merged, parameter.name, &Parameter::name);
    };
    for (const Operation& operation : operations()) {
        if (operation.isListed())
            continue;
        // A new parameter goes before the one that follows it in its operation.
        auto next = merged.end();
        std::for_each(operation.parameters.rbegin(), operation.parameters.rend(), [&](const Parameter& parameter) {
            next = placeOf(parameter) != merged.end() ? placeOf(parameter) : merged.insert(next, &parameter);
        });
    }
    return merged;
}

const Operation* lastAskedFor(Stage stage, const Values& options) {
    const Operation* found = nullptr;
    for (const Operation& operation : operations()) {
        if (operation.stage == stage && (operation.trigger.empty() || options.has(operation.trigger)))
            found = &operation;
    }
    return found;
}

bool hasOption(const Step& step, const Parameter& parameter) {
    return parameter.isShared || !step.operation->isListed();
}

} // namespace

const std::vector<std::reference_wrapper<const Operation>>& operations() {
    static std::deque<Operation> made;
    const auto keep = [](Operation operation) -> const Operation& { return made.emplace_back(std::move(operation)); };
    static const std::vector<std::reference_wrapper<const Operation>> table{
        thresholdOperation(),                          //
        keep(automaticOperation()),                    //
        editedOperation(),                             //
        userKernelOperation(Stage::Select),            //
        keep(localOperation()),                        //
        keep(rangeOperation()),                        //
        keep(hsvOperation()),                          //
        keep(hysteresisOperation()),                   //
        keep(multiOtsuOperation()),                    //
        keep(classesOperation()),                      //
        keep(blurOperation()),                         //
        keep(medianOperation()),                       //
        keep(hatOperation(Hat::Top)),                  //
        keep(hatOperation(Hat::Black)),                //
        keep(motionOperation()),                       //
        userKernelOperation(Stage::Prepare),           //
        keep(morphologyOperation(Morphology::Erode)),  //
        keep(morphologyOperation(Morphology::Dilate)), //
        keep(morphologyOperation(Morphology::Open)),   //
        keep(morphologyOperation(Morphology::Close)),  //
        keep(fillHolesOperation()),                    //
        keep(splitOperation()),                        //
        keep(minAreaOperation()),                      //
        keep(keepOperation()),                         //
        keep(clearBorderOperation()),                  //
        keep(invertOperation()),                       //
        userKernelOperation(Stage::Clean),             //
        objectsOperation(),                            //
    };
    return table;
}

ProgramWriter::BinaryMaker isolatedBinaryMaker() {
    return binaryFromHelper;
}

const Operation* findOperation(std::string_view name, std::optional<Stage> stage) {
    const auto found = std::ranges::find_if(operations(), [&](const Operation& operation) {
        return operation.name == name && stage.value_or(operation.stage) == operation.stage;
    });
    return found == operations().end() ? nullptr : &found->get();
}

const std::vector<const Parameter*>& selectionParameters() {
    static const std::vector<const Parameter*> merged = mergeSelectionParameters();
    return merged;
}

const Parameter& selectionParameter(std::string_view name) {
    const auto found = std::ranges::find(selectionParameters(), name, &Parameter::name);
    if (found == selectionParameters().end())
        throw std::logic_error("there is no parameter " + std::string(name));
    return **found;
}

bool isTrigger(std::string_view name) {
    return std::ranges::count(operations(), name, &Operation::trigger) > 0;
}

Values optionsOf(const Chain& chain) {
    Values options;
    for (const Step& step : chain.row) {
        for (const Parameter& parameter : step.operation->parameters) {
            if (hasOption(step, parameter) && step.values.has(parameter.name))
                options.set(parameter.name, step.values[parameter.name]);
        }
    }
    return options;
}

Chain selecting(const Values& options, Chain chain) {
    const Operation* selector = lastAskedFor(Stage::Select, options);
    const Operation* chooser = lastAskedFor(Stage::Choose, options);
    chain.selector() = {selector};
    chain.remove(Stage::Choose);
    if (chooser != nullptr && selector->find(chooser->chooses) != nullptr)
        chain.add({chooser});
    for (Step& step : chain.row) {
        for (const Parameter& parameter : step.operation->parameters) {
            if (hasOption(step, parameter))
                step.values.set(parameter.name, options[parameter.name]);
        }
    }
    return chain;
}

} // namespace umatscope
