#include "gui/image/play/Player.h"

#include "engine/files/video/Video.h"

namespace umatscope {
namespace {

/// A longer delay, such as a compile's, is shown as the stall that it is, and not made up for by dropping frames.
constexpr double longestMadeUpMs = 250;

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
    connect(&workbench, &Workbench::documentChanged, this, &Player::followDocument);
    // This must not pass for a change of the recipe, after which the failure's message would go.
    connect(&workbench, &Workbench::openFailed, this, [this] {
        m_isPlaying = false;
        m_shownMs.clear();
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
    m_next.reset();
    if (m_isPlaying) {
        m_dropped = 0;
        setClock();
        readNext();
    } else {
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
        m_next.reset();
        setClock();
        readNext();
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

void Player::setClock() {
    m_turnedMs = nowMs();
    m_originMs = m_turnedMs - 1000 * m_workbench.document().decoded.seconds.value_or(0);
}

double Player::intervalMs() const {
    const Document& document = m_workbench.document();
    return 1000 * (document.isFootage() ? document.decoded.metadata.steps.frames.value().amount : stackInterval);
}

double Player::dueMsOf(const Document& page) const {
    if (page.decoded.isLive)
        return 0;
    return page.isFootage() && page.page > m_workbench.document().page ? m_originMs + 1000 * *page.decoded.seconds
                                                                       : m_turnedMs + intervalMs();
}

void Player::readNext() {
    const Document& document = m_workbench.document();
    const PlayedAxis axis(document);
    int place = axis.place + 1;
    if (document.isFootage() && !document.decoded.isLive && place < axis.length) {
        const double lateMs = nowMs() - m_originMs - 1000 * *document.decoded.seconds;
        place = std::min(axis.length - 1, place + static_cast<int>(std::max(0.0, lateMs) / intervalMs()));
    }
    m_workbench.readAhead(axis.pageAt(document.decoded.isLive ? place : place % axis.length),
                          [this](const Document& page) {
                              m_next = page;
                              m_readMs = nowMs();
                              turnIfDue();
                          });
}

void Player::turnIfDue() {
    if (!m_isPlaying || !m_next || m_workbench.isOpening() || !m_workbench.runs().isAnswered())
        return;
    const double lateMs = nowMs() - dueMsOf(*m_next);
    if (lateMs < -1) {
        m_timer.start(static_cast<int>(-lateMs));
        return;
    }
    const Document page = *std::exchange(m_next, {});
    // While a slow run went on, the camera has taken newer frames.
    if (page.decoded.isLive && nowMs() - m_readMs > 2 * intervalMs()) {
        m_dropped += 1 + page.decoded.droppedFrames;
        readNext();
        return;
    }
    const int passed = page.page - m_workbench.document().page - 1;
    if (passed < 0 && !m_loops && !m_shownMs.empty()) {
        setPlaying(false);
        return;
    }
    // What a camera took during a pause was not wanted.
    m_dropped += (m_shownMs.empty() ? 0 : page.decoded.droppedFrames) + (page.isFootage() ? std::max(0, passed) : 0);
    m_workbench.turnTo(page);
    m_turnedMs = m_shownMs.emplace_back(nowMs());
    while (m_shownMs.size() > 2 && m_turnedMs - m_shownMs[1] > 1000)
        m_shownMs.pop_front();
    if (passed < 0 || lateMs > longestMadeUpMs)
        setClock();
    readNext();
}

std::optional<double> Player::framesASecond() const {
    if (m_shownMs.size() < 2)
        return std::nullopt;
    return 1000.0 * static_cast<double>(m_shownMs.size() - 1) / (m_shownMs.back() - m_shownMs.front());
}

} // namespace umatscope
