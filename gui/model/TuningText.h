#pragma once

#include "engine/Tuner.h"

#include <QStringList>

namespace umatscope {

// A TuningReport in words, for the Tuner tab and for `umatscope tune`.

/// Failed candidates come last.
std::vector<Candidate> fastestFirst(const TuningReport& report);

QStringList candidateHeadings();
QStringList candidateCells(const TuningReport& report, const Candidate& candidate);
QString copyShareText(const TuningReport& report, const Candidate& candidate);
QString tuningSummary(const TuningReport& report);

} // namespace umatscope
