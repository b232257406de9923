#pragma once

#include "engine/Report.h"
#include "gui/widgets/FactList.h"

namespace umatscope {

// A Report in words, for every panel that shows one.

/// "MEMORY HIT", "DISK HIT", "COMPILED" or "HOST VERSION".
QString verdictOf(const Report& report);
std::optional<Tone> toneOf(const Report& report);
QString reasonOf(const Report& report);

QList<Fact> optionFacts(const Lookup& lookup);
QList<Fact> argumentFacts(const KernelRun& run);
QList<Fact> launchFacts(const Report& report, const Launch& launch);

/// `paintMs` is the view's share, which the engine cannot know.
QList<Fact> timeFacts(const Report& report, std::optional<double> paintMs);

QList<Fact> helperFacts(const Report& report);

/// An edited run against the built-in kernel and the host version. Empty for any other run.
QList<Fact> editedFacts(const Report& report);

/// The whole report as plain text.
QString reportText(const Report& report);

} // namespace umatscope
