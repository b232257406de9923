#include "engine/ops/objects/Objects.h"

namespace umatscope {

Operation objectsOperation() {
    return {.name = "objects",
            .title = "Objects",
            .help = "Labels and measures the objects of the result.",
            .stage = Stage::Measure,
            .parameters = {connectivityParameter()}};
}

Parameter connectivityParameter() {
    return {.name = "connectivity",
            .title = "Connectivity",
            .help = "With 8, pixels that meet at a corner are one object. It also holds for min-area and clear-border.",
            .domain = Numbers{.among = {4, 8}},
            .standard = 8.0,
            .isShared = true,
            .placement = Placement::None};
}

Connectivity connectivityOf(const Values& values) {
    return static_cast<Connectivity>(values.whole("connectivity"));
}

} // namespace umatscope
