#pragma once

#include <QJsonObject>
#include <QStringList>

namespace umatscope {

enum class ExitStatus : std::uint8_t { Success, Failure, Usage };

/// A line on standard output, flushed so that a pipe sees it at once.
void printLine(const QString& text);

/// One JSON object on one line of standard output, with the "format" key added.
void printJson(QJsonObject object);

/// Aligned columns on standard output. The first row is the heading.
void printTable(const QList<QStringList>& rows);

/// On standard error, behind the program's name.
void printError(const QString& text);

/// Throws if standard output has refused anything, as a full disk does.
void requireOutputWritten();

/// Replaces the line of progress on standard error, if that is a terminal. Other output clears it.
void showProgress(const QString& text);

} // namespace umatscope
