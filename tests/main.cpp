#include "engine/platform/System.h"
#include "engine/userkernel/helper/HelperMain.h"
#include "gui/look/Theme.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Runnable.h"
#include "tests/support/Suite.h"

#include <QApplication>

/// umatscope-tests [SUITE [Qt Test's arguments]] runs one suite, or all of them. With --runnable it runs what this
/// machine can.
int main(int argc, char** argv) {
    using namespace umatscope;
    prepareProcess(argc, argv);
    becomeHelperIfAsked(argc, argv);
    const test::Sandbox sandbox;
    const QApplication application(argc, argv);
    installStyle();
    QStringList arguments = QApplication::arguments();
    const QString wanted = arguments.size() > 1 ? arguments.takeAt(1) : QString();
    if (wanted == "--runnable")
        return test::runRunnableTests() ? 0 : 1;
    int ran = 0;
    int failures = 0;
    for (const auto& [name, suite] : test::suites()) {
        if (wanted.isEmpty() || wanted == name) {
            failures += QTest::qExec(suite.make().get(), arguments);
            ++ran;
        }
    }
    if (ran == 0)
        qCritical() << "There is no suite" << wanted;
    return ran > 0 && failures == 0 ? 0 : 1;
}
