#pragma once

#include "engine/base/Stopwatch.h"
#include "gui/core/Workbench.h"
#include "gui/look/TimeBar.h"

#include <QTimer>

#include <deque>

namespace umatscope {

/// Turns the pages of a video, a camera or a stack at their pace. It reads the next page while this one runs, and turns
/// only once this one has its result, so that every page that it opens is shown.
class Player : public QObject {
    Q_OBJECT

public:
    explicit Player(Workbench& workbench);

    bool isPlaying() const { return m_isPlaying; }
    void setPlaying(bool plays);
    void setLooping(bool loops) { m_loops = loops; }

    /// Over the last second or so. Nothing until two frames have been shown.
    std::optional<double> framesASecond() const;
    /// Those that were passed over to keep the pace, since playing began.
    int droppedFrames() const { return m_dropped; }
    /// What the latest frame took beside its run: decoding it, and waiting for compiles since the frame before.
    const QList<TimePart>& frameParts() const { return m_parts; }

signals:
    void changed();

private:
    void followDocument();
    void followOutcome();
    void setClock(const Document& page);

    double dueMsOf(const Document& page) const;
    void startFeed();
    void turnIfDue();

    Workbench& m_workbench;
    bool m_isPlaying = false;
    bool m_loops = true;
    std::weak_ptr<ImageSource> m_file;
    /// When the file's time 0 is, by nowMs(). The feed's thread reads it.
    std::shared_ptr<std::atomic<double>> m_originMs = std::make_shared<std::atomic<double>>();
    double m_turnedMs = 0;
    double m_readMs = 0;
    QTimer m_timer;
    std::deque<double> m_shownMs;
    int m_dropped = 0;
    /// Since the last frame that was shown.
    double m_compileMs = 0;
    QList<TimePart> m_parts;
};

/// The pages that playing goes through: a hyperstack's time, or else its slices.
struct PlayedAxis {
    explicit PlayedAxis(const Document& document);

    int pageAt(int other) const { return page + (other - place) * stride; }

    int page;
    /// From 0.
    int place = 0;
    int length = 1;
    int stride = 1;
};

} // namespace umatscope
