#include "tests/support/Needs.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class NeedsTest : public QObject {
    Q_OBJECT

private slots:
    void eachNeedBelongsToATestThatExists() {
        for (const QString& test : needsOfTests().uniqueKeys()) {
            const QStringList functions = functionsOf(test.section("::", 0, 0));
            QVERIFY2(test.contains("::") ? functions.contains(test.section("::", 1)) : !functions.isEmpty(),
                     qPrintable(test));
        }
    }
};

REGISTER_SUITE(NeedsTest);

} // namespace umatscope::test

#include "NeedsTest.moc"
