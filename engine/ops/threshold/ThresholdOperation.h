#pragma once

#include "engine/ops/Operation.h"
#include "engine/ops/threshold/LaunchConfig.h"
#include "engine/ops/threshold/ThresholdParams.h"

namespace umatscope {

class Listing;

/// What a chain selects with unless it is told otherwise.
const Operation& thresholdOperation();

// Parameters that other operations share.

Parameter typeParameter(std::span<const ThresholdType> offered);
/// With the two binary types only.
Parameter maskTypeParameter();
Parameter threshParameter();
Parameter maxvalParameter();
Parameter regionParameter();

// What the selections share.

/// The maxval that an image of that depth comes to hold.
double writtenMaxval(const Values& values, Depth depth);
/// What a selection gives whose pixels lie from 0 to maxval.
Content selectedContent(const Values& values, Content input, DataKind kind = DataKind::Mask);
/// The same in one channel.
Content mergedMask(const Values& values, Content input);
/// Whether the pixels that meet the rule get 0.
bool invertsSelection(const Values& values);

/// Whether the type is one of the two that select the samples which are not above thresh.
bool selectsUpToThresh(const Values& values);
/// What stands before the brief text of an inverted selection.
std::string inversionMark(const Values& values);
/// Such as "binary at 107 (otsu)".
std::string threshSummary(const Values& values);
/// Ends the code of a selection that has set `mask` where its rule is met.
void addInversion(Listing& code, const Values& values);
/// Says that thresh is a number that a method chose, if it is.
void noteChosenNumber(Listing& code, const Values& values);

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
