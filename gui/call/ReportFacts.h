#pragma once

#include "engine/chain/Report.h"
#include "gui/core/history/CompileTotals.h"
#include "gui/core/history/History.h"
#include "gui/look/FactList.h"
#include "gui/look/TimeBar.h"

namespace umatscope {

// A Report in words, for every panel that shows one.

/// "Memory hit", "Disk hit" or "Compiled".
QString verdictOf(Origin origin);
/// One of those, or "Host version".
QString verdictOf(const Report& report);
std::optional<Tone> toneOf(const Report& report);
QString reasonOf(const Report& report);
/// What a step is called on its card. `reportedTitle` is that of its report, if it has one.
QString cardTitleOf(const Step& step, const std::string& reportedTitle = {});
/// Why a step's look-up went as it did, in a sentence. `before` is that step's last run, if it has had one.
QString explanationOf(const Lookup& lookup, const Step& step, const Step* before);

QList<Fact> optionFacts(const Lookup& lookup);
QList<Fact> argumentFacts(const std::vector<Argument>& arguments);

/// The work-items, the global size and the local size.
QList<Fact> sizeFacts(const Launch& launch);

/// For a kernel that is not ours: every number that is no buffer's layout is taken for a setting.
std::vector<Argument> withGuessedSettings(std::vector<Argument> arguments);

/// The first two settings, as one fact. It is empty if there are none.
Fact mainArguments(const std::vector<Argument>& arguments);

/// The kernels of a step with their settings marked, and then the helpers if that step selects. Where `step` is null or
/// has no kernel, the selector stands in.
std::vector<ListedKernel> kernelsOfStep(const Report& report, const StepReport* step);

/// The place of the one that speaks for them: one that was compiled or loaded, and else the one that takes the user's
/// value. There must be any.
std::size_t mainKernelOf(const std::vector<ListedKernel>& kernels);
/// The chain's look-ups.
QList<Fact> cacheFacts(const CacheCounts& counts);

/// A run against its reference, in time and in pixels. Empty without one.
QList<Fact> editedFacts(const Report& report);

/// The whole report as plain text.
QString reportText(const Report& report);

/// They add up to the run's time.
QList<TimePart> timeParts(const Report& report);
inline constexpr int mostTimeParts = 6;
/// The latest compile or disk hit with its reason, while memory hits follow it. Otherwise it is empty.
Fact lastMissFact(const History& history);

} // namespace umatscope
