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

/// What is done to an image: prepare, choose, select. What is not set follows the image or the device.
struct Chain {
    /// The values of the Choose and Select operations, whose triggers decide which of them run. Values that only
    /// others have stay here without effect, so that going back to a method brings its settings back.
    Values selection;
    std::vector<Step> before;

    const Operation& selector() const;
    /// Null if nothing chooses for the selector.
    const Operation* chooser() const;

    /// What runs, in order, each with its own values only. The last is the selector.
    std::vector<Step> steps() const;

    /// The parameter of that name as the chooser or the selector has it, if it affects the run.
    const Parameter* effective(std::string_view name) const;

    /// The same chain with our kernel in place of a user's.
    Chain builtIn() const;

    /// The same chain without the user's launch settings.
    Chain untuned() const;

    bool operator==(const Chain&) const = default;
};

} // namespace umatscope
