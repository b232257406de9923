#pragma once

#include "engine/watch/WatchFolder.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"

namespace umatscope::test {

/// The OpenCV program of tests/watched with these arguments, as a command that makes OpenCV use our device.
QStringList watchedCommand(const QStringList& arguments);

/// The same for a Python that has OpenCV: the system's, or the one that UMATSCOPE_TEST_PYTHON names.
QStringList pythonCommand(const QStringList& arguments);

/// What the window needs to start that command in a folder.
WatchOrder orderOf(const QStringList& command, const QString& folder = "/");

/// Runs `umatscope watch`, with `options` before the command.
Finished runWatch(const QStringList& options, const QStringList& command, const QStringList& environment = {});

/// The lines of a record. With `event`, only those of that kind.
QList<QJsonObject> recordLines(const QString& path, const QString& event = {});

/// The rows of that kind that `umatscope summary --json` prints for one record or two.
QList<QJsonObject> summaryRows(const QString& kind, const QStringList& records);

/// Captures the last launch of each of five OpenCV functions on an image of that width, and gives the files by
/// function.
QList<std::pair<QString, QString>> captureFiveFilters(const Scratch& scratch, int width);

/// Writes a record of about `count` events, by repeating the later half of a real one with later times.
void inflateRecord(const QString& real, const QString& path, int count);

} // namespace umatscope::test
