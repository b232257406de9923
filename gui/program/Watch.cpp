#include "gui/program/Watch.h"

#include "engine/base/Stopwatch.h"
#include "engine/platform/Error.h"
#include "engine/watch/record/RecordWriter.h"
#include "engine/watch/snapshot/SnapshotFile.h"
#include "gui/core/Format.h"
#include "gui/core/WatchPartner.h"

#include <span>

namespace umatscope {

Watch::Watch() {
    m_next.setSingleShot(true);
    m_announcement.setSingleShot(true);
    m_announcement.setInterval(250);
    connect(&m_next, &QTimer::timeout, this, &Watch::advance);
    connect(&m_announcement, &QTimer::timeout, this, [this] {
        // The panels take longer for a long record, and must leave the time to the sliders and the pictures.
        const Stopwatch spent;
        emit changed();
        m_announcement.setInterval(std::clamp(static_cast<int>(20 * spent.ms()), 250, 2000));
    });
    m_next.start(0);
}

Watch::~Watch() {
    if (std::error_code ignored; isLive())
        std::filesystem::remove(m_folder->temporaryRecord(), ignored);
}

std::unique_ptr<Watch> Watch::ofRecord(const Path& record) {
    std::unique_ptr<Watch> watch(new Watch);
    watch->m_state = {.record = record, .hasStarted = true, .hasEnded = true};
    if (snapshotFormat.isMeantBy(record)) {
        watch->m_snapshot = readSnapshot(record);
        QTemporaryFile& file = watch->m_snapshotsRecord;
        const std::string lines = std::exchange(watch->m_snapshot.record, {});
        if (!file.open() || file.write(lines.data(), std::ssize(lines)) != std::ssize(lines) || !file.flush())
            throw Error("cannot unpack the snapshot's record: " + file.errorString().toStdString());
        watch->m_state.record = toPath(file.fileName());
        watch->m_state.snapshot = record.string();
    }
    watch->openRecord();
    return watch;
}

std::unique_ptr<Watch> Watch::ofFolder(const Path& folder) {
    std::unique_ptr<Watch> watch(new Watch);
    watch->m_folder = std::make_unique<WatchFolder>(folder);
    watch->m_output.emplace(watch->m_folder->output());
    return watch;
}

std::unique_ptr<Watch> Watch::start(const WatchOrder& order) {
    if (std::error_code ignored; !is_directory(order.workingFolder, ignored))
        throw Error(order.workingFolder.string() + " is not a folder");
    QStringList arguments{"watch"};
    if (order.emptiesCache)
        arguments << "--empty-cache";
    if (order.comparesWithMat || order.skipsTrials)
        arguments << (order.comparesWithMat ? "--against-mat" : "--no-trials");
    if (order.snapshot.frame > 0)
        arguments << "--snapshot" << qs(std::to_string(order.snapshot.frame) + '=' + order.snapshot.file);
    for (const CaptureOrder& capture : order.captures)
        arguments << "--capture" << qs(capture.kernel + ':' + std::to_string(capture.launch) + '=' + capture.file);
    for (std::size_t i = 0; i < order.replacementFiles.size(); ++i)
        arguments << "--replace" << qs(order.replacements[i].kernel) + '=' + pathText(order.replacementFiles[i]);
    arguments << "--";
    for (const std::string& word : order.command) {
        if ((arguments << qs(word)).last().toStdString() != word)
            throw Error("the window cannot start a command that is not UTF-8. Watch that command from a terminal");
    }
    std::unique_ptr<Watch> watch = ofFolder({});
    watch->m_state.order = order;
    if (!order.replacements.empty() && order.replacementFiles.empty())
        watch->replace(order.replacements.front());
    // They are the window's own, so they end with it.
    watch->m_folder->changeOrders([&](Orders& orders) { orders.settings = order.settings; });
    startPartner(arguments, watch->m_folder->path(), order.workingFolder);
    return watch;
}

void Watch::stop() {
    if (isLive() && !m_state.hasEnded)
        m_folder->askToStop();
    emit changed();
}

void Watch::replace(std::optional<Replacement> replacement) {
    if (replacement)
        replacement->number = ++m_replacements;
    m_swappedIn = replacement ? std::vector{*replacement} : std::vector<Replacement>();
    m_folder->changeOrders([this](Orders& orders) { orders.replacements = *m_swappedIn; });
}

void Watch::changeOrders(const std::function<void(Orders&)>& change) {
    try {
        m_folder->changeOrders(change);
    } catch (const Error& error) {
        emit failed(error.what());
    }
}

WatchOrder Watch::nextOrder() const {
    WatchOrder order = m_state.order;
    order.captures = {};
    order.snapshot = {};
    if (m_swappedIn) {
        order.replacements = *m_swappedIn;
        order.replacementFiles = {};
    }
    return order;
}

WatchOrder Watch::orderCapturing(std::size_t launch, const Path& file) const {
    const Event& picked = events()[launch];
    const Event& wanted =
        m_state.hasEnded ? picked : *std::find_if(events().begin(), events().end(), [&](const Event& event) {
            return event.facts == picked.facts && event.program == picked.program;
        });
    const auto earlier = std::count_if(events().begin(), events().end(), [&](const Event& event) {
        return event.kind == wanted.kind && event.process == wanted.process &&
               event.facts->name == wanted.facts->name && event.startMs < wanted.startMs;
    });
    WatchOrder order = m_state.order;
    // A capture is of the program's own kernel, which no replacement may hide.
    order.replacements = {};
    order.replacementFiles = {};
    order.snapshot = {};
    order.captures = {{wanted.facts->name, static_cast<std::uint64_t>(earlier) + 1, wholePath(file).string()}};
    return order;
}

EventDetails Watch::detailsOf(const Event& event) {
    try {
        return m_file->detailsOf(event);
    } catch (const Error& error) {
        emit failed(error.what());
        return {};
    }
}

void Watch::advance() {
    const std::size_t before = events().size();
    if (isLive() && !m_state.hasEnded)
        followFolder();
    const bool hasMore = readRecord();
    if (m_state.hasEnded && !hasMore) {
        complete();
        return;
    }
    if (events().size() > before && !m_announcement.isActive())
        m_announcement.start();
    m_next.start(hasMore ? 0 : 50);
}

void Watch::followFolder() {
    // In this order, so that a state that is published at the last moment is seen.
    const bool wasAlone = m_folder->isAlone();
    const auto stage = [this] { return std::pair(m_state.hasStarted, m_state.isTrying); };
    const auto stageBefore = stage();
    const std::size_t swapsBefore = m_state.swaps.size();
    const std::size_t capturedBefore = m_state.captured.size();
    m_state = m_folder->state().value_or(m_state);
    for (const std::string& file : std::span(m_state.captured).subspan(capturedBefore))
        emit captured(m_state.order.workingFolder / file);
    if (wasAlone && m_state.hasStarted && !m_state.hasEnded) {
        m_state.hasEnded = true;
        m_state.ending = "is no longer watched, since umatscope watch was killed";
        changeOrders([this](Orders& orders) { orders.dropWindow(m_state.order.settings); });
    }
    if (const QString text = m_output->takeNew(); !text.isEmpty())
        emit printed(text);
    if (stage() != stageBefore || m_state.swaps.size() != swapsBefore)
        emit changed();
}

void Watch::openRecord() {
    m_file.emplace(m_state.record);
    m_summary.emplace();
}

void Watch::take(const Event& event) {
    if (events().size() == mostShownEvents)
        throw Error("the window shows the first " + std::to_string(mostShownEvents) +
                    " events. \"umatscope summary\" reads a record of any length");
    if (event.kind != Event::Kind::Trial)
        addEvent(event);
    m_summary->add(event);
}

bool Watch::readRecord() {
    if (!m_state.hasStarted || m_isDamaged)
        return false;
    const auto receive = [this](const Event& event) { take(event); };
    try {
        if (!m_file)
            openRecord();
        for (const Stopwatch spent; m_file->readMore(receive);) {
            if (spent.ms() > 15)
                return true;
        }
        if (const std::string notice = m_state.hasEnded ? m_file->finish(receive) : ""; !notice.empty())
            emit noticed(qs(notice));
    } catch (const Error& error) {
        m_isDamaged = true;
        emit failed(error.what());
    }
    return false;
}

void Watch::complete() {
    m_isComplete = true;
    if (m_summary)
        m_summary->finish();
    try {
        if (isLive() && !m_state.snapshot.empty())
            (m_snapshot = readSnapshot(m_state.order.workingFolder / m_state.snapshot)).record = {};
    } catch (const Error& error) {
        emit failed(error.what());
    }
    if (!m_state.hasStarted)
        emit failed(qs(m_state.ending));
    for (const std::string& notice : m_state.notices)
        emit noticed(qs(notice));
    m_announcement.stop();
    emit changed();
}

bool isOfWatch(const Path& path) {
    return looksLikeRecord(path) || snapshotFormat.isMeantBy(path);
}

} // namespace umatscope
