#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "gui/core/Format.h"
#include "gui/program/ProgramPanel.h"
#include "tests/bench/Sections.h"
#include "tests/support/Watching.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QFileInfo>
#include <QLineEdit>

namespace umatscope::test {
namespace {

/// A timing job of the watched program, which waits for its turn.
class Contender {
public:
    explicit Contender(QStringList command) {
        const QString program = command.takeFirst();
        start(m_process, program, command);
    }
    Contender(const Contender&) = delete;
    Contender& operator=(const Contender&) = delete;
    ~Contender() { end(); }

    /// What one of so many rounds takes.
    double roundMs(int rounds) {
        m_process.write(QByteArray::number(rounds) + '\n');
        while (!m_process.canReadLine()) {
            if (!m_process.waitForReadyRead(120'000))
                throw Error("the watched program failed: " + m_process.readAllStandardError().toStdString());
        }
        return m_process.readLine().trimmed().toDouble();
    }

    QString end() {
        m_process.closeWriteChannel();
        return finish(m_process).err;
    }

private:
    QProcess m_process;
};

void compareWatched(const Scratch& scratch, const QString& title, const QStringList& command) {
    constexpr int turns = 41;
    constexpr double turnMs = 100;

    Contender plain(command);
    Contender watched(QStringList{umatscopePath(), "watch", "--record", scratch.path("timed.jsonl"), "--"} + command);
    plain.roundMs(3);
    watched.roundMs(3);
    const int rounds = std::max(2, static_cast<int>(turnMs / plain.roundMs(10)));
    std::vector<double> plainMs;
    std::vector<double> addedMs;
    for (int turn = 0; turn < turns; ++turn) {
        const double ms = watched.roundMs(rounds);
        addedMs.push_back(ms - plainMs.emplace_back(plain.roundMs(rounds)));
    }
    if (const QString summary = watched.end(); !summary.contains("threshold") || summary.contains("record lacks"))
        throw Error("the record is not whole: " + summary.toStdString());
    const double added = median(addedMs);
    Figures::row({title, timeText(median(plainMs)), (added < 0 ? "-" : "") + timeText(std::abs(added)),
                  QString::number(100 * added / median(plainMs), 'f', 1) + " %"});
}

void openLongRecord(const Scratch& scratch, const QString& kind, const QStringList& command) {
    constexpr int events = 1'000'000;
    runWatch({"--no-trials", "--record", scratch.path("real.jsonl")}, command);
    const QString path = scratch.path("long.jsonl");
    inflateRecord(scratch.path("real.jsonl"), path, events);

    const Stopwatch opening;
    ProgramPanel window;
    window.resize(1280, 720);
    window.openRecord(toPath(path));
    window.show();
    const auto turnMs = [] {
        const Stopwatch turn;
        QApplication::processEvents();
        return turn.ms();
    };
    double longestMs = 0;
    for (turnMs(); !window.watch()->isComplete();)
        longestMs = std::max(longestMs, turnMs());
    window.grab();
    const double openMs = opening.ms();
    if (window.watch()->events().size() != events)
        throw Error("the record was not read whole");
    const Stopwatch filtering;
    findIn<QLineEdit>(window, "Filter").setText("threshold launch");
    window.grab();
    const Figures table("A record of a million " + kind + " in the window",
                        {"Size", "Until all is shown", "Longest pause meanwhile", "A new filter"});
    Figures::row(
        {qs(byteText(QFileInfo(path).size())), timeText(openMs), timeText(longestMs), timeText(filtering.ms())});
}

} // namespace

void benchWatching(Rig& rig) {
    const Figures table("An OpenCV program, alone and watched with a record",
                        {"Round", "Alone", "Watching adds", "Share"});
    compareWatched(rig.scratch, "A launch on 64 x 64, queued", watchedCommand({"time-launches"}));
    compareWatched(rig.scratch, "A launch on 64 x 64, awaited", watchedCommand({"time-launches", "waiting"}));
    compareWatched(rig.scratch, "A 1080p frame through four calls", watchedCommand({"time-frames"}));
    for (const auto& [title, job] : {std::pair{"Python: a call on a small Mat", "mat"},
                                     {"Python: a launch on 64 x 64, queued", "launch"},
                                     {"Python: a 1080p frame through four calls", "frame"}})
        compareWatched(rig.scratch, title, pythonCommand({dataPath("programs/timed.py"), job}));
    openLongRecord(rig.scratch, "C++ events", watchedCommand({"sizes"}));
    openLongRecord(rig.scratch, "Python calls on a Mat",
                   pythonCommand({"-c", "import cv2, numpy\nfor _ in range(99): cv2.flip(numpy.eye(9), 0)"}));
}

} // namespace umatscope::test
