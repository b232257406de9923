#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// An operation with values.
struct Step {
    const Operation* operation = nullptr;
    Values values;

    /// With the default of every parameter that has no value.
    Values withDefaults(const Subject& subject) const;

    bool operator==(const Step&) const = default;
};

/// What is done to an image: prepare, choose, select, clean. What is not set follows the image or the device.
struct Chain {
    /// The values of the Choose and Select operations, whose triggers decide which of them run. Values that only
    /// others have stay here without effect, so that going back to a method brings its settings back.
    Values selection;
    std::vector<Step> before;
    std::vector<Step> after;

    const Operation& selector() const;
    /// Null if nothing chooses for the selector.
    const Operation* chooser() const;

    /// What runs, in order, each with its own values only.
    std::vector<Step> steps() const;

    /// The parameter of that name as the chooser or the selector has it, if it affects the run.
    const Parameter* effective(std::string_view name) const;

    /// The place among `steps` of the step that the tuner and the Kernel tab are about: a user's kernel as the
    /// selector, else the last one among the other steps, else the selector.
    std::size_t focus() const;
    /// Where the values of one of `steps` are kept.
    Values& valuesOf(std::size_t step);
    bool hasOwnKernel() const;

    /// The same chain with our kernel in place of a user's as the selector.
    Chain builtIn() const;

    /// The same chain without the user's launch settings.
    Chain untuned() const;

    bool operator==(const Chain&) const = default;
};

} // namespace umatscope
