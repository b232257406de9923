#pragma once

#include "engine/batch/BatchOrder.h"
#include "gui/core/worker/EngineWorker.h"

namespace umatscope {

/// What the engine hands over for a View: a frame from the device, or else the pictures to draw it from.
struct Drawing {
    std::optional<Frame> frame;
    PerPicture<Image> pictures;
    /// Why a device that should have drawn did not.
    std::string notice;

    /// For the engine's thread.
    static Drawing at(Evaluation& evaluation, const View& view);
};

/// A good run, as far as it leaves the engine.
struct Outcome {
    Report report;
    Appearance appearance;
    Drawing drawing;
    bool isComparable = false;
    /// Null unless the chain has measured.
    std::shared_ptr<const Table> objects;
    /// See Evaluation::selectedShare. It is there for a page among many, and wherever it costs nothing.
    std::optional<double> share;

    bool empty() const { return report.steps.empty(); }
};

/// Runs the window's requests, and holds the latest result. The latest request wins, and every finished one is shown.
class Runs : public QObject {
    Q_OBJECT

public:
    /// Runs on the engine's thread. What it returns runs on the GUI thread.
    using Question = std::function<TaskThread::Continuation(Evaluation&)>;

    explicit Runs(EngineWorker& worker) : m_worker(worker) {}
    ~Runs() override { stop(); }

    /// Forgets the outcome, and whatever is still to come of other pixels than these.
    void startOver(const Source& source);

    /// The same for the next page of a stack, but the outcome stays until that page has one.
    void turnTo(const Source& source) { m_source = source; }
    /// Ends long work of the request before it, unless both have a step that is costly to stop.
    void start(Request request, const View& view);

    /// Ends the long work of every request and `fetch` so far. Those that wait fail as soon as they prove long.
    void stop();
    /// The same without the fetches.
    void stopRun() { std::exchange(m_runStop, {}).request_stop(); }

    /// It hears of the failure of the latest request first, and tells whether it has started another in its place.
    void setRescue(std::function<bool(const Failure&)> rescue) { m_rescue = std::move(rescue); }

    /// Asks about the result that shows. No answer comes once other pixels are open.
    void ask(EngineWorker::Slot slot, const Question& question);

    /// Brings the whole result, or another product, of a request to the host, whatever is run after it. One of the two
    /// handlers follows.
    void fetch(Request request, const QString& activity, const std::function<void(const Image&)>& onResult,
               const EngineWorker::FailureHandler& onFailure, Product product = Product::Result);

    /// Frees the memory that a `fetch` took, once its result is no longer held.
    void releaseFetched();

    /// The latest good result for the open pixels. It is empty until there is one.
    const Outcome& outcome() const { return m_outcome; }

    /// Whether the open pixels have had a run, good or not.
    bool isAnswered() const { return m_answered.isSame(m_source); }
    /// Whether the latest run failed, so that the outcome no longer matches the recipe.
    bool isStale() const { return m_stale; }

    /// Whether the run's comparison is still to come. `compared` follows.
    bool isComparing() const { return m_comparing; }
    /// The same for its contest, after which `compared` comes once more.
    bool isTiming() const { return m_comparing || m_isContestDue; }

signals:
    /// The outcome or its staleness has changed.
    void outcomeChanged();
    /// The device has drawn the frame of a new result on the same pixels. It comes before anything else has changed.
    void drawn(const Frame& frame);
    /// The user wants all long work to end.
    void stopped();
    /// For every run, also one of pixels that are no longer open.
    void finished(const umatscope::Report& report);
    /// Why the result cannot be compared.
    void incomparable(const QString& cause);
    void failed(const umatscope::Failure& failure);
    void compared(const umatscope::Comparison& comparison);

private:
    void accept(const Request& request, const Outcome& outcome);
    void reject(const Request& request, const Failure& failure);
    void compare();
    void holdContest();

    EngineWorker& m_worker;
    std::function<bool(const Failure&)> m_rescue = [](const Failure&) { return false; };
    Source m_source;
    Source m_answered;
    Outcome m_outcome;
    bool m_stale = false;
    bool m_comparing = false;
    bool m_isContestDue = false;
    bool m_lastWasCostly = false;
    std::stop_source m_runStop;
    std::stop_source m_fetchStop;
    Request m_latest;
    /// Those of runs whose result a fetch waits for. A newer request must not end them.
    std::vector<std::stop_source> m_awaitedStops;
};

} // namespace umatscope
