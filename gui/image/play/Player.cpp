#include "gui/image/play/Player.h"

#include "engine/files/video/Video.h"

namespace umatscope {
namespace {

/// A longer delay, such as a compile's, is shown as the stall that it is, and not made up for by dropping frames.
constexpr double longestMadeUpMs = 250;

double intervalMsOf(const Document& page) {
    return 1000 * (page.isFootage() ? page.decoded.metadata.steps.frames.value().amount : stackInterval);
}

double compileMsOf(const Report& report) {
    double ms = 0;
    for (const Event& event : report.trace.events)
        ms += event.compileMs();
    return ms;
}

} // namespace

PlayedAxis::PlayedAxis(const Document& document) : page(document.page) {
    const Decoded& decoded = document.decoded;
    const StackAxes axes = decoded.axes.value_or(StackAxes{.slices = decoded.pages});
    stride = axes.channels * (axes.frames > 1 ? axes.slices : 1);
    length = axes.frames > 1 ? axes.frames : axes.slices;
    if (length == 1)
        std::tie(stride, length) = std::pair(1, decoded.pages);
    place = decoded.isLive ? page - 1 : (page - 1) / stride % length;
}

Player::Player(Workbench& workbench) : m_workbench(workbench) {
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &Player::turnIfDue);
    connect(&workbench.loader(), &DocumentLoader::pageRead, this, [this] {
        m_readMs = nowMs();
        turnIfDue();
    });
    connect(&workbench, &Workbench::documentChanged, this, &Player::followDocument);
    // This must not pass for a change of the recipe, after which the failure's message would go.
    connect(&workbench, &Workbench::openFailed, this, [this] {
        m_isPlaying = false;
        m_shownMs.clear();
        m_workbench.loader().endFeed();
        emit changed();
    });
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &Player::followOutcome);
    // The run that compiles for a slider is often of a frame that has gone by when it ends.
    connect(&workbench.runs(), &Runs::finished, this,
            [this](const Report& report) { m_compileMs += compileMsOf(report); });
    connect(&workbench.runs(), &Runs::stopped, this, [this] { setPlaying(false); });
}

void Player::setPlaying(bool plays) {
    const Document& document = m_workbench.document();
    if (std::exchange(m_isPlaying, plays && document.decoded.hasMorePages()) == m_isPlaying)
        return;
    m_shownMs.clear();
    if (m_isPlaying) {
        m_dropped = 0;
        startFeed();
    } else {
        m_workbench.loader().endFeed();
        // The panels that do not follow each frame catch up.
        emit m_workbench.recipeChanged();
    }
    emit changed();
}

void Player::followDocument() {
    const Document& document = m_workbench.document();
    const bool isAnotherFile = std::exchange(m_file, document.file).lock() != document.file || !document.file;
    if (isAnotherFile) {
        m_compileMs = 0;
        setPlaying(false);
        setPlaying(document.decoded.isLive || document.path == movingSample);
    } else if (m_isPlaying) {
        startFeed();
    }
}

void Player::followOutcome() {
    const Runs& runs = m_workbench.runs();
    if (!runs.isAnswered() || !m_workbench.document().decoded.hasMorePages())
        return;
    m_parts = {{TimeKind::Upload, "decoding", m_workbench.document().readingMs},
               {TimeKind::Build, "stalled by compiling", std::exchange(m_compileMs, 0)}};
    emit changed();
    // Turning the page must wait until all listeners have seen this outcome.
    m_timer.start(0);
}

void Player::setClock(const Document& page) {
    m_turnedMs = nowMs();
    *m_originMs = m_turnedMs - 1000 * page.decoded.seconds.value_or(0);
}

double Player::dueMsOf(const Document& page) const {
    if (page.decoded.isLive)
        return 0;
    return page.isFootage() && page.page > m_workbench.document().page
               ? *m_originMs + 1000 * *page.decoded.seconds
               : m_turnedMs + intervalMsOf(m_workbench.document());
}

void Player::startFeed() {
    setClock(m_workbench.document());
    m_workbench.startFeed([originMs = m_originMs](const Document& page) {
        const PlayedAxis axis(page);
        int place = axis.place + 1;
        if (page.isFootage() && !page.decoded.isLive && place < axis.length) {
            const double lateMs = nowMs() - *originMs - 1000 * *page.decoded.seconds;
            place = std::min(axis.length - 1, place + static_cast<int>(std::max(0.0, lateMs) / intervalMsOf(page)));
        }
        return axis.pageAt(page.decoded.isLive ? place : place % axis.length);
    });
}

void Player::turnIfDue() {
    DocumentLoader& loader = m_workbench.loader();
    const Document* next = loader.nextPage();
    if (!m_isPlaying || next == nullptr || !m_workbench.runs().isAnswered())
        return;
    const double lateMs = nowMs() - dueMsOf(*next);
    if (lateMs < -1) {
        m_timer.start(static_cast<int>(-lateMs));
        return;
    }
    // While a slow run went on, the camera has taken newer frames.
    if (next->decoded.isLive && nowMs() - m_readMs > 2 * intervalMsOf(*next)) {
        m_dropped += 1 + loader.takePage().decoded.droppedFrames;
        return;
    }
    const int passed = next->page - m_workbench.document().page - 1;
    if (passed < 0 && !m_loops && !m_shownMs.empty()) {
        setPlaying(false);
        return;
    }
    // The feed chooses its next page by the clock as soon as this one is taken.
    if (passed < 0 || lateMs > longestMadeUpMs)
        setClock(*next);
    const Document page = loader.takePage();
    // What a camera took during a pause was not wanted.
    m_dropped += (m_shownMs.empty() ? 0 : page.decoded.droppedFrames) + (page.isFootage() ? std::max(0, passed) : 0);
    m_workbench.turnTo(page);
    m_turnedMs = m_shownMs.emplace_back(nowMs());
    while (m_shownMs.size() > 2 && m_turnedMs - m_shownMs[1] > 1000)
        m_shownMs.pop_front();
}

std::optional<double> Player::framesASecond() const {
    if (m_shownMs.size() < 2)
        return std::nullopt;
    return 1000.0 * static_cast<double>(m_shownMs.size() - 1) / (m_shownMs.back() - m_shownMs.front());
}

} // namespace umatscope
