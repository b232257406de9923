#pragma once

#include "engine/ops/Operation.h"
#include "engine/ops/threshold/LaunchConfig.h"
#include "engine/ops/threshold/ThresholdParams.h"

namespace umatscope {

Operation thresholdOperation();

// Parameters that other operations share.

Parameter typeParameter(std::span<const ThresholdType> offered);
/// With the two binary types only.
Parameter maskTypeParameter();
Parameter threshParameter();
Parameter maxvalParameter();
Parameter regionParameter();

// Between values and the types that the host and device versions take.

/// Thresh is 0 if the values have none.
ThresholdParams thresholdParamsOf(const Values& values);
/// For the two binary types: what a pixel gets that meets the selection's rule, and what any other gets.
std::array<double, 2> outcomesOf(const Values& values);
LaunchChoice launchChoiceOf(const Values& values);
Values valuesOf(const LaunchConfig& launch);

/// Whether the parameters accept these values.
bool isValid(const LaunchConfig& launch);

} // namespace umatscope
