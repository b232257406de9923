#pragma once

#include "engine/watch/Summary.h"
#include "engine/watch/WatchFolder.h"

#include <QStringList>

namespace umatscope {

// The summary of a watched program in words, for the terminal and the window.

QStringList summaryHeadings();
QStringList summaryCells(const Summary::Row& row);

/// Such as "7 builds and 18 launches: 7 compiled, 0 disk hits, 11 memory hits".
QString totalsText(const Summary& summary);

/// As QProcess::splitCommand reads it: a word with spaces stands in double quotes.
QString watchedCommandText(const std::vector<std::string>& command);

/// The command, or the name of a record from earlier.
QString titleOf(const WatchState& state);

} // namespace umatscope
