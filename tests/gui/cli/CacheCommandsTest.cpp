#include "engine/recipe/Document.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

#include <QDir>

namespace umatscope::test {

class CacheCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void listsAndClearsOnlyOurEntries() {
        const Scratch scratch;
        const QStringList common{"--json", "--cache-dir", scratch.path()};
        const QString key = runUmatscope(QStringList{"run", defaultSample} + common).at("program.key").toString();
        const QStringList strangers{scratch.write("thesis.tex", "x"), scratch.write("programs/notes.umsprogram", "x"),
                                    scratch.write("programs/" + key + ".umsprogram.bak", "x")};
        const Finished listed = runUmatscope(QStringList{"cache", "list"} + common);
        QCOMPARE(listed.rows().size(), 1);
        QCOMPARE(listed.at("key"), key);
        QCOMPARE(listed.at("kernel"), "threshold");
        QCOMPARE_GT(listed.at("build_ms").toDouble(), 0);

        QCOMPARE(runUmatscope(QStringList{"cache", "clear"} + common).at("removed"), 1);
        QCOMPARE(runUmatscope(QStringList{"cache", "list"} + common).out, "");
        for (const QString& stranger : strangers)
            QVERIFY(QFile::exists(stranger));
        QCOMPARE(runUmatscope({"cache"}).status, 2);
    }

    void comparesFourLevelsAndLeavesTheCachesAlone() {
        const Scratch scratch;
        const Finished run =
            runUmatscope({"cache", "compare", "--json", "--cache-dir", scratch.path()},
                         {"POCL_CACHE_DIR=" + scratch.path("pocl"), "CUDA_CACHE_PATH=" + scratch.path("cuda")});
        QStringList levels;
        for (const QJsonObject& row : run.rows()) {
            levels << row["level"].toString();
            QCOMPARE_GT(row["ms"].toDouble(), 0);
        }
        QCOMPARE(levels, (QStringList{"cold", "driver", "disk", "memory"}));
        QVERIFY(QDir(scratch.path()).isEmpty());
        VERIFY_CONTAINS(runUmatscope({"cache", "compare", "--device", "host"}).err, "needs an OpenCL device");
    }
};

REGISTER_SUITE(CacheCommandsTest);

} // namespace umatscope::test

#include "CacheCommandsTest.moc"
