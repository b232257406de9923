#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QDir>

namespace umatscope::test {

/// A slip or a failure costs no file, and a recipe finds the files that it names.
class KeptFilesTest : public QObject {
    Q_OBJECT

    const QString m_coins = ":/samples/coins.png";

    static Finished runIn(const QString& folder, const QString& words) {
        QProcess process;
        process.setWorkingDirectory(folder);
        start(process, umatscopePath(), ("run --json " + words).split(' '));
        return finish(process);
    }

private slots:
    void aRunThatFailsAtOneFileReplacesNone() {
        const QString stack = dataPath("forms/five-pages.tif") + " --page all";
        for (const QString& failing :
             {dataPath("forms/float32.tif") + " -o a.png", m_coins + " -o absent/a.png", stack + " -o absent/a.tif",
              m_coins + " -o a.png --save-recipe absent/r.json", stack + " --bits 8 -o a.png"}) {
            const Scratch scratch;
            const QStringList olds{"labels.tif", "overlay.tif", "a.png", "objects.csv"};
            for (const QString& name : olds)
                scratch.write(name, oldTable);
            QCOMPARE(runIn(scratch.path(), failing + " --labels labels.tif --overlay overlay.tif --objects objects.csv")
                         .status,
                     1);
            for (const QString& name : olds)
                QCOMPARE(contentOf(scratch.path(name)), oldTable);
        }
    }

    void dataReplacesOnlyAnEmptyFileOrItsOwnKind() {
        const Scratch scratch;
        const QString file = scratch.path("file.csv");
        const QString record = dataPath("stored/v1/record.jsonl");
        const QList<QStringList> commands{
            {"run", m_coins, "--objects", file},
            {"run", m_coins, "--save-recipe", file},
            {"summary", record, "--trace", file},
            QStringList{"watch", "--record", file, "--"} + watchedCommand({"plain", "a"}),
            QStringList{"watch", "--capture", "a=" + file, "--"} + watchedCommand({"plain", "a"}),
            QStringList{"watch", "--snapshot", "1=" + file, "--"} + watchedCommand({"sample"})};
        QList<QByteArray> others{"print('work')\n", "name,age\nAda,36\n", R"({"name": "package", "format": 1})"};
        for (const QStringList& command : commands) {
            scratch.write("file.csv", "");
            QCOMPARE(runUmatscope(command).status, 0);
            QCOMPARE(runUmatscope(command).status, 0);
            others << contentOf(file);
        }
        for (qsizetype own = 0; own < commands.size(); ++own) {
            for (qsizetype other = 0; other < others.size(); ++other) {
                if (other == own + 3)
                    continue;
                scratch.write("file.csv", others[other]);
                VERIFY_CONTAINS(runUmatscope(commands[own]).err, "will not overwrite");
                QCOMPARE(contentOf(file), others[other]);
            }
        }
    }

    void aKernelsFurtherSourcesMoveWithTheirRecipe() {
        const Scratch scratch;
        QVERIFY(QDir().mkpath(scratch.path("work/recipes")));
        const auto saveBar = [&](const QString& name, int columns) {
            scratch.save(name, makeImage(10, 10, Depth::U8, [=](int x, int) { return x < columns ? 200 : 0; }));
        };
        saveBar("black.png", 0);
        saveBar("work/other.png", 3);
        QCOMPARE(runIn(scratch.path("work"), "../black.png --kernel :/kernels/motion.cl --input previous=other.png "
                                             "--save-recipe recipes/r.json")
                     .at("share"),
                 0.3);
        QVERIFY(QDir().rename(scratch.path("work"), scratch.path("moved")));
        saveBar("other.png", 7);
        QCOMPARE(runIn(scratch.path(), "black.png --recipe moved/recipes/r.json").at("share"), 0.3);

        // Version 1 counts from the working folder, unless the file is not there.
        for (const QString version : {"v1", "v2"})
            QVERIFY(QFile::copy(dataPath("stored/" + version + "/recipe-input.json"),
                                scratch.path("moved/" + version + ".json")));
        QCOMPARE(runIn(scratch.path(), "black.png --recipe moved/v1.json").at("share"), 0.7);
        QCOMPARE(runIn(scratch.path("moved/recipes"), "../../black.png --recipe ../v1.json").at("share"), 0.3);
        QCOMPARE(runIn(scratch.path(), "black.png --recipe moved/v2.json").at("share"), 0.3);
    }

    void aRecipeKeepsTheToleranceThatSplitHadWhenItWasSaved() {
        for (const auto& [version, tolerance] : {std::pair{"v1", 0.5}, {"v2", 0.75}}) {
            const Finished run = runUmatscope({"run", m_coins, "--json", "--device", "host", "--recipe",
                                               dataPath(QString("stored/%1/recipe-split.json").arg(version))});
            QCOMPARE(run.at("steps")[1]["parameters"]["tolerance"].toDouble(), tolerance);
        }
    }
};

REGISTER_SUITE(KeptFilesTest);

} // namespace umatscope::test

#include "KeptFilesTest.moc"
