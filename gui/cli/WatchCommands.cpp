#include "engine/files/FilePlan.h"
#include "engine/platform/Interrupts.h"
#include "engine/platform/Streams.h"
#include "engine/userkernel/source/SourceText.h"
#include "engine/watch/Replacing.h"
#include "engine/watch/Supervisor.h"
#include "engine/watch/findings/Findings.h"
#include "engine/watch/findings/Remarks.h"
#include "engine/watch/live/Settings.h"
#include "engine/watch/record/RecordFile.h"
#include "gui/cli/SharedOptions.h"
#include "gui/cli/SummaryReport.h"
#include "gui/core/Format.h"
#include "gui/core/WatchPartner.h"
#include "gui/core/files/KernelFile.h"
#include "gui/core/text/WatchText.h"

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

/// Throws Error if the file cannot be read.
bool addReplacement(WatchOrder& order, const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::string kernel = text.substr(0, equals);
    if (equals >= text.size() - 1 || kernel.empty() || !std::ranges::all_of(kernel, isWordCharacter))
        return false;
    const Path file = text.substr(equals + 1);
    order.replacements.push_back(replacementOf(kernel, readKernelFile(file).toStdString()));
    order.replacements.back().number = order.replacements.size();
    order.replacementFiles.push_back(file);
    return true;
}

bool setSnapshot(WatchOrder& order, const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::optional<int> frame = countIn(text.substr(0, equals));
    if (!frame || equals >= text.size() - 1)
        return false;
    order.snapshot = {static_cast<std::uint64_t>(*frame), text.substr(equals + 1)};
    return true;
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
               (supervisor.summary().profile().callCount() > 0 ? ". " : ".\n") +
               summaryText(supervisor.summary(), nullptr, state.layerUse));
    for (const std::string& file : state.captured)
        printError("captured " + qs(file));
    for (const Replacement& replacement : state.order.replacements) {
        if (std::ranges::any_of(state.swaps, [&](const KernelSwapped& swap) {
                return swap.number == replacement.number && swap.problem.empty();
            }))
            printError("replaced " + qs(replacement.kernel));
    }
    if (!state.snapshot.empty())
        printError(
            QString("saved frame %1 as %2").arg(QString::number(state.order.snapshot.frame), qs(state.snapshot)));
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
    Options options() override {
        return {fileOption("record", "Where to write the record, one JSON object a line. \"-\" is standard output.",
                           m_options.record),
                {{"capture"},
                 "KERNEL=FILE",
                 "KERNEL=FILE, or KERNEL:N=FILE for its Nth launch",
                 "Save a launch for \"replay\". It takes %values, and may repeat.",
                 [this](const std::string& text) { return addCapture(m_options.order, text); },
                 true},
                {{"replace"},
                 "KERNEL=FILE",
                 "KERNEL=FILE",
                 "Run your text in place of the program that holds that kernel. It runs inside the watched program, "
                 "and can crash it. It may repeat.",
                 [this](const std::string& text) { return addReplacement(m_options.order, text); },
                 true},
                {{"set"},
                 "PLACE:ARGUMENT=VALUE",
                 "FILE:LINE:ARGUMENT=VALUE or KERNEL:ARGUMENT=VALUE",
                 "Give an argument of a cv2 call, or a number that a kernel takes, another value. It takes %values, "
                 "and may repeat.",
                 [this](const std::string& text) {
                     const std::optional<Setting> setting = parseSetting(text);
                     if (setting)
                         m_options.order.settings.push_back(*setting);
                     return setting.has_value();
                 },
                 true},
                {{"snapshot"},
                 "N=FILE",
                 "N=FILE, with N from 1",
                 "Save the Nth frame with the images that its calls took and gave.",
                 [this](const std::string& text) { return setSnapshot(m_options.order, text); }},
                flagOption("against-mat",
                           "Compare the times and results of Python's calls on a UMat with those on a Mat.",
                           m_options.order.comparesWithMat),
                flagOption("no-trials", "Keep no arguments of a Python program, and try no other forms of its calls.",
                           m_options.order.skipsTrials),
                flagOption("window", "Show the calls live in a window, with their pictures and sliders.",
                           m_options.showsWindow),
                flagOption("empty-cache", "Give OpenCV an empty disk cache, in a temporary folder.",
                           m_options.order.emptiesCache)};
    }

    void complete(const Given& given) override {
        if (m_options.order.skipsTrials && m_options.order.comparesWithMat)
            throw Error::ofUsage("--against-mat is a trial, so it cannot go with --no-trials");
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
    Options options() override {
        return {fileOption("trace", "Also export the record as a Chrome trace. \"-\" is standard output.", m_trace),
                jsonOption(m_asJson)};
    }

    void complete(const Given& given) override {
        m_records = given.operands;
        if (m_asJson && namesStandardOutput(m_trace.string()))
            throw Error::ofUsage("--json and the trace cannot both go to standard output");
    }

    ExitStatus run() override {
        FilePlan plan;
        for (const Path& record : m_records)
            plan.reads(record, "the record");
        if (!namesStandardOutput(m_trace.string()))
            plan.writesData(m_trace, "the trace", DataFile::Trace);

        std::optional<RunBefore> before;
        if (m_records.size() > 1) {
            const std::unique_ptr<Summary> earlier = summaryOf(m_records.front());
            before = {earlier->profile().lines(), Frames(earlier->profile())};
        }
        print(*summaryOf(m_records.back()), before ? &*before : nullptr);
        if (!m_trace.empty())
            exportTrace(m_records.back(), m_trace);
        return ExitStatus::Success;
    }

private:
    static std::unique_ptr<Summary> summaryOf(const Path& record) {
        auto summary = std::make_unique<Summary>();
        const std::string notice = RecordFile(record).readAll([&](const Event& event) { summary->add(event); });
        summary->finish();
        if (!notice.empty())
            printNotice(notice);
        return summary;
    }

    void print(const Summary& summary, const RunBefore* before) const {
        if (!m_asJson) {
            (namesStandardOutput(m_trace.string()) ? printError
                                                   : printLine)(summaryText(summary, before, std::nullopt));
            return;
        }
        for (const std::string& row : summaryJson(summary, before))
            printLine(qs(row));
        std::ranges::for_each(remarksOn(summary, Frames(summary.profile()), std::nullopt), printNotice);
    }

    std::vector<Path> m_records;
    Path m_trace;
    bool m_asJson = false;
};

} // namespace

std::unique_ptr<Command> makeWatchCommand() {
    return std::make_unique<WatchCommand>();
}

std::unique_ptr<Command> makeSummaryCommand() {
    return std::make_unique<SummaryCommand>();
}

} // namespace umatscope
