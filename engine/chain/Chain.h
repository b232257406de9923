#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// An operation with values.
struct Step {
    const Operation* operation = nullptr;
    Values values;
    /// A step that is switched off keeps its place in its list, and does not run.
    bool isOn = true;

    /// With the default of every parameter that has no value.
    Values withDefaults(const Subject& subject) const;

    bool operator==(const Step&) const = default;
};

/// What is done to an image: prepare, choose, select, clean, measure. What is not set follows the image or the device.
struct Chain {
    /// The values of the Choose and Select operations, whose triggers decide which of them run. Values that only
    /// others have stay here without effect, so that going back to a method brings its settings back.
    Values selection;
    std::vector<Step> before;
    std::vector<Step> after;
    bool measures = false;

    const Operation& selector() const;
    /// Null if nothing chooses for the selector.
    const Operation* chooser() const;

    /// What runs, in order, each with its own values only.
    std::vector<Step> steps() const;

    std::size_t selectorIndex() const;
    /// For Prepare or Clean.
    std::vector<Step>& list(Stage stage) { return stage == Stage::Prepare ? before : after; }
    const std::vector<Step>& list(Stage stage) const { return stage == Stage::Prepare ? before : after; }
    /// The place among `steps` of an entry of a list. Nothing if it is switched off, or not there.
    std::optional<std::size_t> placeOf(Stage stage, std::size_t entry) const;
    /// The other way round, for a step that stands in a list.
    std::size_t entryOf(std::size_t step) const;
    /// What the selector takes of such a source, as far as that is known without running a user's kernel.
    Subject prepared(Subject source) const;
    /// The parameter of that name among the selection's values, if it affects the run.
    const Parameter* effective(std::string_view name) const;

    /// The place among `steps` of the step that the tuner and the Kernel tab are about: a user's kernel as the
    /// selector, else the last one among the other steps, else the selector.
    std::size_t focus() const;
    /// Where the values of one of `steps` are kept.
    Values& valuesOf(std::size_t step);
    bool hasOwnKernel() const;

    /// The same chain up to the selector.
    Chain uncleaned() const { return {selection, before}; }
    /// The same chain with our kernel in place of a user's as the selector.
    Chain builtIn() const;

    /// The same chain without the user's launch settings.
    Chain untuned() const;

    bool operator==(const Chain&) const = default;
};

/// Whether setting the parameter of that name puts an operation into the chain.
bool isTrigger(std::string_view name);

/// Whether a selector with these values gives only 0 and maxval.
bool givesMask(const Values& selector);

} // namespace umatscope
