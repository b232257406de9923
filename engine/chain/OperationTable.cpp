#include "engine/chain/OperationTable.h"

#include "engine/ops/automatic/AutomaticOperation.h"
#include "engine/ops/blur/Blur.h"
#include "engine/ops/classes/Classes.h"
#include "engine/ops/edited/EditedOperation.h"
#include "engine/ops/hat/Hat.h"
#include "engine/ops/hsv/Hsv.h"
#include "engine/ops/local/LocalOperation.h"
#include "engine/ops/median/Median.h"
#include "engine/ops/morphology/Morphology.h"
#include "engine/ops/objects/Objects.h"
#include "engine/ops/range/RangeOperation.h"
#include "engine/ops/sieve/Sieve.h"
#include "engine/ops/threshold/ThresholdOperation.h"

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

} // namespace

std::span<const Operation> operations() {
    // Of the selections whose trigger is set, the last one here is taken.
    static const std::array table{
        thresholdOperation(),                    //
        automaticOperation(),                    //
        editedOperation(),                       //
        ownKernelOperation(Stage::Select),       //
        localOperation(),                        //
        rangeOperation(),                        //
        hsvOperation(),                          //
        hysteresisOperation(),                   //
        multiOtsuOperation(),                    //
        classesOperation(),                      //
        blurOperation(),                         //
        medianOperation(),                       //
        hatOperation(Hat::Top),                  //
        hatOperation(Hat::Black),                //
        ownKernelOperation(Stage::Prepare),      //
        morphologyOperation(Morphology::Erode),  //
        morphologyOperation(Morphology::Dilate), //
        morphologyOperation(Morphology::Open),   //
        morphologyOperation(Morphology::Close),  //
        fillHolesOperation(),                    //
        minAreaOperation(),                      //
        clearBorderOperation(),                  //
        ownKernelOperation(Stage::Clean),        //
        objectsOperation(),                      //
    };
    return table;
}

const Operation* findOperation(std::string_view name, std::optional<Stage> stage) {
    const auto found = std::ranges::find_if(operations(), [&](const Operation& operation) {
        return operation.name == name && stage.value_or(operation.stage) == operation.stage;
    });
    return found == operations().end() ? nullptr : &*found;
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

} // namespace umatscope
