#include "engine/ocl/Pieces.h"
#include "kernels/Sources.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

/// The launches here only report a time, so that nothing depends on a clock.
class PiecesTest : public QObject {
    Q_OBJECT

    Rig m_rig;
    Program m_program = Program::compile(m_rig.device, kernels::self_test, "");
    Kernel m_kernel{m_program, "self_test", ""};

    QList<qint64> piecesOf(const Steps& steps, double stepMs, const std::stop_token& stop = {}) {
        QList<qint64> pieces;
        qint64 done = 0;
        m_kernel.roundMs().reset();
        runInPieces(m_kernel, steps, stop, [&](std::int64_t first, std::int64_t end) {
            pieces << (std::exchange(done, end) == first ? end - first : -1);
            return stepMs * static_cast<double>(end - first);
        });
        return done == steps.count ? pieces : QList<qint64>();
    }

private slots:
    void launchesLastAHundredMilliseconds() {
        QCOMPARE(piecesOf({.count = 351, .rounds = 25'000}, 1), (QList<qint64>{1, 100, 100, 100, 50}));
        QCOMPARE(piecesOf({.count = 900}, 0.001), QList<qint64>{900});
    }

    void longStepsAndIdleOnesDoNotMakeALaunchLong() {
        const Steps uneven{.count = 5000, .rounds = 100, .laterCount = 300, .laterRounds = 10'000, .turns = 3};
        double longest = 0;
        m_kernel.roundMs().reset();
        runInPieces(m_kernel, uneven, {}, [&](std::int64_t first, std::int64_t end) {
            const auto working = [&](std::int64_t step) {
                return uneven.roundsBefore(std::min<std::int64_t>(step, 3000)) +
                       uneven.roundsBefore(std::max<std::int64_t>(step, 5000));
            };
            const double ms = 0.001 * static_cast<double>(working(end) - working(first));
            longest = std::max(longest, ms);
            return ms;
        });
        QCOMPARE_GE(longest, 90);
        QCOMPARE_LE(longest, 200);
    }

    void aStopEndsOnlyLongWork() {
        std::stop_source source;
        source.request_stop();
        QCOMPARE(errorOf([&] { piecesOf({.count = 900, .rounds = 25'000}, 1, source.get_token()); }),
                 "the run was stopped");
        QCOMPARE(piecesOf({.count = 51, .rounds = 25'000}, 1, source.get_token()), (QList<qint64>{1, 50}));
    }

    void loopsStayShortWhereADeviceWouldEndThem() {
        m_rig.device.setTraits({.capsLoops = true});
        QCOMPARE(piecesOf({.count = 8, .rounds = 10'000}, 0.001), (QList<qint64>{1, 3, 3, 1}));
        VERIFY_CONTAINS(errorOf([&] { piecesOf({.rounds = 70'000}, 1); }), "ends long loops early");
    }
};

REGISTER_SUITE(PiecesTest);

} // namespace umatscope::test

#include "PiecesTest.moc"
