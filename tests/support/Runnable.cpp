#include "tests/support/Runnable.h"

#include "engine/base/Stopwatch.h"
#include "gui/cli/Console.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Needs.h"
#include "tests/support/Suite.h"

#include <QCoreApplication>
#include <QThreadPool>
#include <mutex>
#include <ranges>

namespace umatscope::test {
namespace {

/// The first need of a suite or a function that is among `unmet`. It is empty if there is none.
QString lackOf(const QString& test, const QStringList& unmet) {
    for (const Need need : needsOfTests().values(test)) {
        if (unmet.contains(name(need)))
            return name(need);
    }
    return {};
}

struct SuiteResult {
    bool hasPassed = true;
    QString text;
    QStringList leftOut;
};

SuiteResult runSuite(const QString& suite, const QStringList& unmet, const QStringList& environment) {
    if (const QString lack = lackOf(suite, unmet); !lack.isEmpty())
        return {.leftOut = {leftOutPrefix + lack + ": " + suite}};

    SuiteResult result;
    const QString program = QCoreApplication::applicationFilePath();
    QStringList arguments{suite};
    for (const QString& function : functionsOf(suite)) {
        if (const QString lack = lackOf(suite + "::" + function, unmet); lack.isEmpty())
            arguments << function;
        else
            result.leftOut << leftOutPrefix + lack + ": " + suite + "::" + function;
    }
    if (arguments.size() == 1)
        return result;

    const Stopwatch stopwatch;
    const Finished run = runProgram(program, arguments, environment);
    result.hasPassed = run.status == 0;
    result.leftOut << run.out.split('\n').filter(leftOutPrefix);
    result.text =
        QString("%1 %2 in %3 s.").arg(suite, result.hasPassed ? "passed" : "FAILED").arg(qRound(stopwatch.ms() / 1000));
    if (!result.hasPassed)
        result.text += '\n' + run.out + run.err;
    return result;
}

} // namespace

bool runRunnableTests() {
    const QStringList unmet = unmetNeeds();
    const Scratch drivers;
    const QStringList environment{QString(unmetNeedsVariable) + '=' + unmet.join(';'),
                                  "UMATSCOPE_TEST_DRIVER_CACHE=" + drivers.path()};
    printLine("The tests run on " + QString::fromStdString(Rig().device.info().name) + '.');

    // The suites that start most processes go first, so that they do not run alone at the end.
    QStringList waiting{"ReleasedTest", "SoakTest",    "OperationsTest", "UserKernelTest",
                        "CheckTest",    "CaptureTest", "ArgumentsTest",  "ProbeTest"};
    std::ranges::copy(std::views::keys(suites()), std::back_inserter(waiting));
    waiting.removeDuplicates();

    std::mutex mutex;
    QStringList failed;
    QStringList leftOut;
    QThreadPool pool;
    pool.setMaxThreadCount(std::max(2, QThread::idealThreadCount() / 2));
    for (const QString& suite : std::as_const(waiting)) {
        pool.start([&, suite] {
            const SuiteResult result = runSuite(suite, unmet, environment);
            const std::scoped_lock lock(mutex);
            if (!result.text.isEmpty())
                printLine(result.text);
            if (!result.hasPassed)
                failed << suite;
            leftOut << result.leftOut;
        });
    }
    pool.waitForDone();

    leftOut.sort();
    std::ranges::for_each(leftOut, printLine);
    printLine(failed.isEmpty() ? "All tests that can run here have passed."
                               : "These suites have failed: " + failed.join(", ") + '.');
    return failed.isEmpty();
}

} // namespace umatscope::test
