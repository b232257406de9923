#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <semaphore>

namespace umatscope::test {

class EngineWorkerTest : public QObject {
    Q_OBJECT

    using Slot = EngineWorker::Slot;

    const Scratch m_scratch;
    QStringList m_done;
    std::binary_semaphore m_gate{0};

    EngineWorker::Job job(const QString& name) {
        return {[this, name](Engine&) { return [this, name] { m_done << name; }; }};
    }

    /// Keeps the worker busy until the gate opens.
    void block(EngineWorker& worker) {
        waitUntil([&] { return !worker.hasUrgentWork(); });
        worker.post({.work =
                         [this](Engine&) {
                             m_gate.acquire();
                             return nullptr;
                         },
                     .activity = "Blocked"});
    }

private slots:
    void init() { m_done.clear(); }

    void postedGoesFirstTheLatestOfASlotWinsAndStepsComeLast() {
        EngineWorker worker(m_scratch.storage());
        block(worker);
        worker.postStep(job("step 1"));
        worker.postStep(job("step 2"));
        worker.submit(Slot::Run, job("run 1"));
        worker.submit(Slot::Frame, job("frame"));
        worker.submit(Slot::Run, job("run 2"));
        worker.post(job("post 1"));
        worker.post(job("post 2"));
        const bool wasWaiting = worker.has(Slot::Run) && !worker.has(Slot::Cursor) && worker.activity() == "Blocked";
        m_gate.release();
        waitUntil([&] { return m_done.size() == 6; });
        QVERIFY(wasWaiting);
        QCOMPARE(m_done, (QStringList{"post 1", "post 2", "run 2", "frame", "step 1", "step 2"}));
        QVERIFY(!worker.hasUrgentWork());
    }

    void aDragCannotStarveAnotherSlot() {
        EngineWorker worker(m_scratch.storage());
        block(worker);
        worker.submit(Slot::Run, {[&](Engine&) { return [&] { worker.submit(Slot::Run, job("next run")); }; }});
        worker.submit(Slot::Frame, job("frame"));
        m_gate.release();
        waitUntil([&] { return m_done.size() == 2; });
        QCOMPARE(m_done, (QStringList{"frame", "next run"}));
    }

    void aFailureTravelsLikeAResultAndWorkGoesOn() {
        EngineWorker worker(m_scratch.storage());
        const auto failing = [](Engine&) -> TaskThread::Continuation { throw Error("broken"); };
        connect(&worker, &EngineWorker::workFailed, this,
                [&](const Failure& failure) { m_done << "signal " + failure.message; });
        worker.post({failing, [&](const Failure& failure) { m_done << "handler " + failure.message; }});
        worker.post({failing});
        worker.post(job("after"));
        waitUntil([&] { return m_done.size() == 3; });
        QCOMPARE(m_done, (QStringList{"handler broken", "signal broken", "after"}));
    }

    void aProgramIsStoredOnlyAfterItsResultHasBeenHandled() {
        const Scratch scratch;
        const BinaryStore store(scratch.storage().programFolder);
        EngineWorker worker(scratch.storage());
        std::map<Event::Kind, double> spentMs;
        connect(&worker, &EngineWorker::traced, this, [&](const std::vector<Event>& events) {
            for (const Event& event : events)
                spentMs[event.kind] += event.ms;
        });
        std::optional<std::size_t> storedAtResult;
        worker.submit(Slot::Run, {[&](Engine& engine) {
                          runOn(engine, {randomImage({9, 9})});
                          return [&] { storedAtResult = store.files().size(); };
                      }});
        waitUntil([&] { return spentMs[Event::Kind::Write] > 0; });
        QCOMPARE(storedAtResult, 0U);
        QCOMPARE(store.files().size(), 1U);
        QCOMPARE_GT(spentMs[Event::Kind::Binary], 0);
    }
};

REGISTER_SUITE(EngineWorkerTest);

} // namespace umatscope::test

#include "EngineWorkerTest.moc"
