#include "engine/platform/Interrupts.h"
#include "engine/watch/Supervisor.h"
#include "engine/watch/record/RecordFile.h"
#include "engine/watch/record/RecordTrace.h"
#include "gui/cli/Commands.h"
#include "gui/core/Format.h"
#include "gui/program/Findings.h"
#include "gui/program/WatchPartner.h"
#include "gui/program/WatchText.h"

#include <QFile>
#include <QThread>

#include <span>

namespace umatscope {
namespace {

QString summaryText(const Summary& summary, std::optional<bool> hasLoadedLayer) {
    constexpr std::size_t mostRows = 25;
    QStringList lines;
    if (const std::vector<Summary::Row> rows = summary.rows(); !rows.empty()) {
        QList<QStringList> cells{summaryHeadings()};
        for (const Summary::Row& row : std::span(rows).first(std::min(rows.size(), mostRows)))
            cells << summaryCells(row, summary.texts());
        lines << totalsText(summary) + ".\n" << tableLines(cells);
        if (rows.size() > mostRows)
            lines << QString("%1 more cost less. With --window, all are shown.")
                         .arg(countText(rows.size() - mostRows, "row"));
        lines << "";
    }
    for (QString finding : findingsOf(summary, hasLoadedLayer))
        lines << "- " + finding.replace('\n', "\n    ");
    return lines.join('\n').trimmed();
}

/// The window is a process of its own, so that whatever happens to it leaves the program alone.
void openWindow(const WatchFolder& folder) {
    const qint64 process = startPartner({}, folder.path(), {});
    while (folder.isAlone()) {
        if (!isRunning(static_cast<int>(process)))
            throw Error("the window did not open, so the program was not started");
        QThread::msleep(10);
    }
}

WatchState supervise(const Options& options, const WatchFolder& folder, SignalRelay& relay,
                     Supervisor::Audience audience) {
    Supervisor supervisor(folder, relay,
                          {options.watched, std::filesystem::current_path(), options.emptiesCache, options.captures},
                          options.record, audience);
    WatchState state = supervisor.run([](const std::string& news) { printError(qs(news)); });
    if (!state.hasStarted) {
        printError(qs(state.ending));
        return state;
    }
    printError(qs(state.order.command.front() + ' ' + state.ending) +
               (supervisor.summary().events() > 0 ? ". " : ".\n") +
               summaryText(supervisor.summary(), state.hasLoadedLayer));
    for (const std::string& file : state.captured)
        printError("captured " + qs(file));
    for (const std::string& notice : state.notices)
        printError("notice: " + qs(notice));
    return state;
}

/// The program's status, and whether Ctrl+C was pressed.
std::pair<int, bool> watchUntilOver(const Options& options) {
    using enum Supervisor::Audience;
    const Path windowsFolder = qgetenv(watchFolderVariable).toStdString();
    const WatchFolder folder(windowsFolder);
    const auto audience = !windowsFolder.empty() ? WindowAlone : options.showsWindow ? WindowAndOurStreams : Nobody;
    if (audience == WindowAndOurStreams)
        openWindow(folder);
    SignalRelay relay;
    WatchState state;
    try {
        state = supervise(options, folder, relay, audience);
    } catch (const Error& error) {
        folder.publish({.order = {options.watched}, .hasEnded = true, .status = 1, .ending = error.what()});
        throw;
    }
    if (audience != Nobody)
        folder.publish(state);
    while (audience == WindowAndOurStreams && !folder.isAlone() && !relay.relay(std::chrono::milliseconds(50), 0)) {
    }
    return {state.status, relay.wasInterrupted()};
}

} // namespace

ExitStatus watchProgram(const Options& options) {
    const auto [status, wasInterrupted] = watchUntilOver(options);
    if (wasInterrupted)
        passOnInterrupt(status);
    return static_cast<ExitStatus>(status);
}

ExitStatus summariseRecord(const Options& options) {
    RecordFile file(options.images.front());
    Summary summary(file.texts());
    const std::string notice = file.readAll([&](const WatchedEvent& event) { summary.add(event); });
    summary.finish();
    printLine(summaryText(summary, std::nullopt));
    if (!notice.empty())
        printError("notice: " + qs(notice));
    if (!options.trace.empty())
        exportTrace(file.path(), options.trace);
    return ExitStatus::Success;
}

} // namespace umatscope
