#include "gui/cli/Console.h"

#include "engine/chain/Report.h"
#include "engine/platform/Error.h"
#include "engine/platform/Streams.h"
#include "engine/userkernel/UserKernelRun.h"
#include "gui/core/Format.h"
#include "gui/core/ProductProgram.h"

#include <cstdio>

namespace umatscope {
namespace {

constexpr int jsonFormat = 1;

/// A file name or a build log must not be able to steer the terminal.
QString withoutControls(QString text) {
    for (QChar& c : text) {
        if (c.category() == QChar::Other_Control && c != '\n' && c != '\t')
            c = QChar::ReplacementCharacter;
    }
    return text;
}

void write(std::FILE* stream, const QByteArray& bytes) {
    std::fwrite(bytes.data(), 1, bytes.size(), stream);
    std::fflush(stream);
}

/// False, with nothing written, unless the window has started this process.
bool tellWindow(Json message) {
    const bool isForWindow = qEnvironmentVariableIsSet(progressVariable);
    if (isForWindow)
        write(stderr, QByteArray::fromStdString(jsonText(std::move(message))) + '\n');
    return isForWindow;
}

void writeLine(std::FILE* stream, const QByteArray& line) {
    showProgress({});
    write(stream, line + '\n');
}

} // namespace

void printLine(const QString& text) {
    writeLine(stdout, withoutControls(text).toUtf8());
}

void printJson(Json object) {
    printJsonLine(jsonLine(std::move(object)));
}

std::string jsonLine(Json object) {
    object["format"] = jsonFormat;
    return jsonText(std::move(object));
}

void printJsonLine(const std::string& line) {
    writeLine(stdout, QByteArray::fromStdString(line));
}

QStringList tableLines(const QList<QStringList>& rows) {
    QStringList lines;
    QList<qsizetype> widths(rows.first().size());
    for (const QStringList& row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    for (const QStringList& row : rows) {
        QString line;
        for (qsizetype column = 0; column < row.size(); ++column)
            line += row[column].leftJustified(column + 1 < row.size() ? widths[column] + 2 : 0);
        lines << line;
    }
    return lines;
}

void printTable(const QList<QStringList>& rows) {
    printLine(tableLines(rows).join('\n'));
}

Failure withOptionHint(Failure failure) {
    if (!failure.details.optionHint.empty() && !qEnvironmentVariableIsSet(progressVariable))
        failure.message += ". " + qs(failure.details.optionHint);
    return failure;
}

void printError(const QString& text) {
    if (!tellWindow({{"error", text.toStdString()}}))
        writeLine(stderr, "umatscope: " + withoutControls(text).toUtf8());
}

void printNotice(const std::string& text) {
    if (!tellWindow({{"notice", text}}))
        printError("notice: " + qs(text));
}

void printKernelOutput(const Report& report) {
    for (const StepReport& done : report.steps) {
        if (UserKernelRun::of(done) && !done.kept && !qEnvironmentVariableIsSet(progressVariable))
            write(stderr,
                  withoutControls(printedText(UserKernelRun::of(done)->printed, UserKernelRun::mostPrinted)).toUtf8());
    }
}

void requireOutputWritten() {
    if (std::ferror(stdout) != 0)
        throw Error("cannot write to standard output");
}

void showProgress(const QString& text, std::optional<double> share, std::size_t image) {
    if (!text.isEmpty() && tellWindow({{"progress", text.toStdString()}, {"image", image}}))
        return;
    const std::optional<int> columns = columnsOf(standardError);
    if (!columns)
        return;
    constexpr int barWidth = 20;
    const int filled = qRound(barWidth * share.value_or(0));
    const QString bar = share ? QString(filled, u'█') + QString(barWidth - filled, u'░') + ' ' : QString();
    write(stderr, "\r\033[K" + (bar + withoutControls(text).simplified()).left(*columns - 1).toUtf8());
}

} // namespace umatscope
