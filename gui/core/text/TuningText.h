#pragma once

#include "engine/tuning/Tuner.h"

#include <QStringList>

namespace umatscope {

// A TuningReport in words, for the Tune workspace and for `umatscope tune`.

/// Failed candidates come last.
std::vector<Candidate> fastestFirst(const TuningReport& report);

/// How a candidate's note names the winner and OpenCV's choice.
struct NoteMarks {
    QString winner;
    QString openCv;
    QString separator;
};

/// Such as "16" or "32 × 8".
QString settingText(const Value& value);
/// Such as "stride 4" or "TILE 16".
QString settingText(const TuningAxis& axis, const Value& value);

QStringList candidateHeadings(const TuningReport& report);
QStringList candidateCells(const TuningReport& report, const Candidate& candidate, const NoteMarks& marks);
QString copyShareText(const TuningReport& report, const Candidate& candidate);
QString tuningSummary(const TuningReport& report);

} // namespace umatscope
