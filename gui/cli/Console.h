#pragma once

#include "engine/base/Json.h"
#include "gui/core/Failure.h"

#include <QStringList>

namespace umatscope {

struct Report;

/// `watch` ends with its program's status, which can be any other.
enum class ExitStatus : std::uint8_t { Success, Failure, Usage, Unfinished };

/// A line on standard output, flushed so that a pipe sees it at once.
void printLine(const QString& text);

/// One JSON object on one line of standard output, with the "format" key added.
void printJson(Json object);
/// The same in two steps.
std::string jsonLine(Json object);
void printJsonLine(const std::string& line);

/// Aligned columns. The first row is the heading.
QStringList tableLines(const QList<QStringList>& rows);

/// The same on standard output.
void printTable(const QList<QStringList>& rows);

/// On standard error, behind the program's name.
void printError(const QString& text);

/// The same failure with its hint at an option in the message, unless the window has started this process.
Failure withOptionHint(Failure failure);

void printNotice(const std::string& text);

/// What users' kernels have printed in a run, on standard error.
void printKernelOutput(const Report& report);

/// Throws if standard output has refused anything, as a full disk does.
void requireOutputWritten();

/// Replaces the line of progress on standard error, if that is a terminal. Other output clears it.
/// The window, which sets `progressVariable`, gets it as a message with the number of the `image`.
/// With the share that is done, a bar stands before it.
void showProgress(const QString& text, std::optional<double> share = {}, std::size_t image = 1);

} // namespace umatscope
