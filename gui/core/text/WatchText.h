#pragma once

#include "engine/watch/Summary.h"
#include "engine/watch/WatchFolder.h"
#include "engine/watch/findings/Findings.h"
#include "engine/watch/profile/LinePairs.h"

#include <QStringList>
#include <span>

namespace umatscope {

// The summary of a watched program in words, for the terminal and the window.

/// Such as "app.py:15", or the caller's name where there is no debug information.
QString placeText(const Line& line);

/// Such as "6.1 ms a frame" or "2 stalls, 410 ms".
QString costText(const Finding& finding, const Frames& frames);

/// The edit that a finding offers, such as "3  import umatscope.cv2 as cv2". A line of another file than the finding's
/// has that file's name too.
QStringList editLines(const Finding& finding);

/// Such as "36 frames, 14.2 ms each after the first".
QString framesText(const Frames& frames);

/// What is kept of a run, to compare the next one with.
struct RunBefore {
    std::deque<Line> lines;
    Frames frames;
    /// The place among `lines` of the one that the user had selected.
    std::optional<std::uint32_t> selectedLine;
};

/// The costliest first. They include the program's own times, which lie in the frames. `before` may be null.
std::vector<LinePair> rankedLines(const Profile& profile, const Frames& frames, const RunBefore* before);

/// The headings, and then a row for each line.
QList<QStringList> lineTable(std::span<const LinePair> lines, const Frames& frames);

/// Such as "7 builds and 18 launches: 7 compiled, 0 disk hits, 11 memory hits".
QString totalsText(const Summary& summary);

/// As QProcess::splitCommand reads it: a word with spaces stands in double quotes.
QString watchedCommandText(const std::vector<std::string>& command);

/// The command, or the name of a record from earlier.
QString titleOf(const WatchState& state);

} // namespace umatscope
