#pragma once

#include "engine/chain/Report.h"
#include "engine/own/OwnRun.h"
#include "gui/core/CompileTotals.h"
#include "gui/core/History.h"
#include "gui/look/FactList.h"
#include "gui/look/TimeBar.h"

namespace umatscope {

// A Report in words, for every panel that shows one.

/// "MEMORY HIT", "DISK HIT" or "COMPILED".
QString verdictOf(Origin origin);
/// One of those, or "HOST VERSION".
QString verdictOf(const Report& report);
std::optional<Tone> toneOf(const Report& report);
QString reasonOf(const Report& report);

QList<Fact> optionFacts(const Lookup& lookup);
QList<Fact> argumentFacts(const Launch& launch);
QList<Fact> launchFacts(const Report& report, const ListedKernel& kernel);

/// One row for the kernels of each step: the one whose program was farthest away, with the time of all. Those of the
/// group `open` stay apart.
std::vector<ListedKernel> foldedKernels(const std::vector<ListedKernel>& kernels, std::optional<std::size_t> open);
/// For each, where its program came from and what look-up and launch took together.
QList<Fact> kernelFacts(const std::vector<ListedKernel>& kernels);

/// The first five add up to the total. `paintMs` is the view's share, which the engine cannot know.
QList<Fact> timeFacts(const Report& report, std::optional<double> paintMs);

/// The chain's look-ups, and what was compiled and stored beside them.
QList<Fact> cacheFacts(const CacheCounts& counts, const CompileTotals& ledger);

/// A run against its reference, in time and in pixels. Empty without one.
QList<Fact> editedFacts(const Report& report);
/// What the driver says of a kernel.
QList<Fact> limitFacts(const KernelLimits& limits);

/// The whole report as plain text.
QString reportText(const Report& report);

/// They add up to the run's time.
QList<TimePart> timeParts(const Report& report);
/// The latest compile or disk hit with its reason, while memory hits follow it. Otherwise it is empty.
Fact lastMissFact(const History& history);

} // namespace umatscope
