#pragma once

#include "engine/ops/threshold/ThresholdOperation.h"

namespace umatscope {

/// What is done to an image: a row of steps in the order of their stages, of which exactly one selects. A value that is
/// not set follows the image or the device.
struct Chain {
    /// An entry is a place in it. Steps that are switched off have one too.
    std::vector<Step> row{{&thresholdOperation()}};

    /// What runs, in order. Reports and requests count these.
    std::vector<Step> steps() const;
    /// Those of one stage, on or off.
    std::vector<Step> list(Stage stage) const;
    /// The entry at which a stage starts, or would.
    std::size_t firstOf(Stage stage) const;
    /// The place among `steps` of an entry. Nothing if it is switched off, or not there.
    std::optional<std::size_t> placeOf(std::size_t entry) const;
    std::size_t entryOf(std::size_t place) const;

    const Step& selector() const { return row[entryOf(selectorIndex())]; }
    Step& selector() { return row[entryOf(selectorIndex())]; }
    std::size_t selectorIndex() const;
    /// Null if nothing chooses for the selector.
    const Step* chooser() const;
    bool measures() const { return row.back().operation->stage == Stage::Measure; }
    /// Whether a step that is on takes source text.
    bool takesSource() const { return focused().operation->takesSource(); }
    /// How many pages before its own a run needs. A step that looks back runs the steps before it on the page before.
    int pagesBack() const {
        return static_cast<int>(
            std::ranges::count_if(row, [](const Step& step) { return step.isOn && step.looksBack(); }));
    }

    /// A user's kernel at the start can ask for the colours, whatever channel is chosen.
    bool mayTakeColours() const { return row[entryOf(0)].operation->takesSource(); }
    /// The place of the step that the tuner and the editor are about. That is the open one, else the selector if that
    /// takes source text, else the last other step that does, else the selector.
    std::size_t focus() const;
    /// Puts the focus on an entry that takes source text.
    void open(std::size_t entry);
    /// The entries that are on and take source text.
    std::vector<std::size_t> kernelEntries() const;
    const Step& focused() const { return row[entryOf(focus())]; }
    Step& focused() { return row[entryOf(focus())]; }

    /// Puts a step behind the others of its stage, and gives its entry.
    std::size_t add(Step step);
    void remove(Stage stage);

    /// What the steps up to that stage make of such a source, as far as that is known without running them.
    StepInput after(Stage last, StepInput source) const;
    /// The parameter of that name that an option sets, if it affects the run.
    const Parameter* effective(std::string_view name) const;
    /// The same chain without the selector's launch settings.
    Chain untuned() const;

    bool operator==(const Chain&) const = default;
};

/// The same chain with our threshold in place of a selector that takes source text.
Chain withBuiltIn(Chain chain);

} // namespace umatscope
