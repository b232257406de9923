#include "engine/own/source/SourceText.h"
#include "engine/platform/Interrupts.h"
#include "engine/watch/Supervisor.h"
#include "engine/watch/record/RecordFile.h"
#include "gui/cli/SharedOptions.h"
#include "gui/core/Format.h"
#include "gui/program/Findings.h"
#include "gui/program/WatchPartner.h"
#include "gui/program/WatchText.h"

#include <QFile>
#include <QThread>
#include <span>

namespace umatscope {
namespace {

struct WatchOptions {
    WatchOrder order;
    Path record;
    bool showsWindow = false;
};

bool addCapture(WatchOrder& order, const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::string launch = text.substr(0, equals);
    const std::size_t colon = launch.find(':');
    const std::string kernel = launch.substr(0, colon);
    const std::optional<int> number = colon == std::string::npos ? 1 : countIn(launch.substr(colon + 1));
    if (equals >= text.size() - 1 || kernel.empty() || !std::ranges::all_of(kernel, isWordCharacter) || !number)
        return false;
    order.captures.push_back({kernel, static_cast<std::uint64_t>(*number), text.substr(equals + 1)});
    return true;
}

QString summaryText(const Summary& summary, std::optional<bool> hasLoadedLayer) {
    constexpr std::size_t mostRows = 25;
    QStringList lines;
    if (const std::vector<Summary::Row> rows = summary.rows(); !rows.empty()) {
        QList<QStringList> cells{summaryHeadings()};
        for (const Summary::Row& row : std::span(rows).first(std::min(rows.size(), mostRows)))
            cells << summaryCells(row);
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

WatchState supervise(const WatchOptions& options, const WatchFolder& folder, SignalRelay& relay,
                     Supervisor::Audience audience) {
    Supervisor supervisor(folder, relay, options.order, options.record, audience);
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
        printNotice(notice);
    return state;
}

/// The program's status, and whether Ctrl+C was pressed.
std::pair<int, bool> watchUntilOver(const WatchOptions& options) {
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
        folder.publish({.order = options.order, .hasEnded = true, .status = 1, .ending = error.what()});
        throw;
    }
    if (audience != Nobody)
        folder.publish(state);
    while (audience == WindowAndOurStreams && !folder.isAlone() && !relay.relay(std::chrono::milliseconds(50), 0)) {
    }
    return {state.status, relay.wasInterrupted()};
}

class WatchCommand : public Command {
public:
    QList<Option> options() override {
        return {fileOption("record", "Where to write the record, one JSON object a line.", m_options.record),
                {{"capture"},
                 "KERNEL=FILE",
                 "KERNEL=FILE, or KERNEL:N=FILE for its Nth launch",
                 "Save a launch for \"replay\". It takes %values, and may repeat.",
                 [this](const std::string& text) { return addCapture(m_options.order, text); },
                 true},
                flagOption("window", "Show the calls live in a window.", m_options.showsWindow),
                flagOption("empty-cache", "Give OpenCV an empty disk cache, in a temporary folder.",
                           m_options.order.emptiesCache)};
    }

    void complete(const Given& given) override {
        m_options.order.command = given.program;
        m_options.order.workingFolder = std::filesystem::current_path();
    }

    ExitStatus run() override {
        const auto [status, wasInterrupted] = watchUntilOver(m_options);
        if (wasInterrupted)
            passOnInterrupt(status);
        return static_cast<ExitStatus>(status);
    }

private:
    WatchOptions m_options;
};

class SummaryCommand : public Command {
public:
    QList<Option> options() override {
        return {fileOption("trace", "Also export the record as a Chrome trace.", m_trace)};
    }

    void complete(const Given& given) override { m_input = given.operands.front(); }

    ExitStatus run() override {
        RecordFile file(m_input);
        Summary summary;
        const std::string notice = file.readAll([&](const Event& event) { summary.add(event); });
        summary.finish();
        printLine(summaryText(summary, std::nullopt));
        if (!notice.empty())
            printNotice(notice);
        if (!m_trace.empty())
            exportTrace(file.path(), m_trace);
        return ExitStatus::Success;
    }

private:
    Path m_input;
    Path m_trace;
};

} // namespace

std::unique_ptr<Command> makeWatchCommand() {
    return std::make_unique<WatchCommand>();
}

std::unique_ptr<Command> makeSummaryCommand() {
    return std::make_unique<SummaryCommand>();
}

} // namespace umatscope
