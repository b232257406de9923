// What a command may write, and whether its tables and messages agree with what it wrote.
#include "gui/core/ProductProgram.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Native.h"
#include "tests/support/Suite.h"
#include "tests/support/TiffMaker.h"

#include <QDirIterator>

#include <csignal>

namespace umatscope::test {

class OutputsTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> m_scratch;
    const QString m_startFolder = QDir::currentPath();

    static QStringList wordsOf(const QString& line) {
        return QProcess::splitCommand(line) +
               (line.startsWith("run") ? QStringList{"--device", "host"} : QStringList());
    }
    static Finished run(const QString& line) { return runUmatscope(wordsOf(line)); }

    static QMap<QString, QByteArray> allFiles() {
        QMap<QString, QByteArray> files;
        for (QDirIterator file(".", QDir::Files, QDirIterator::Subdirectories); file.hasNext();) {
            const QString path = file.next();
            files[path] = contentOf(path);
        }
        return files;
    }

    /// The distinct first cells of a table's rows.
    static QStringList inputsIn(const QString& table) {
        QStringList inputs = QDir::fromNativeSeparators(contentOf(table)).split("\r\n", Qt::SkipEmptyParts).mid(1);
        inputs.replaceInStrings(QRegularExpression("^.([^,]*).,.*"), "\\1").removeDuplicates();
        return inputs;
    }

    static void writeStack(const QString& path, int pages, bool endsBadly = false) {
        QList<TiffPage> all(pages, TiffPage{.stored = [](int x, int y, int) { return x * y; }});
        all.last().photometric = endsBadly ? PHOTOMETRIC_CIELAB : PHOTOMETRIC_MINISBLACK;
        writeTestTiff(path, all);
    }

private slots:
    void init() {
        QDir::setCurrent(m_scratch.emplace().path());
        for (const char* folder : {"in", "out", "stacks", "tables"})
            QDir().mkdir(folder);
        for (const char* name : {"in/a.png", "in/b.png", "out/a.png", "no-extension"})
            m_scratch->write(name, contentOf(":/samples/coins.png"));
        m_scratch->write("k.cl", contentOf(":/kernels/sobel.cl"));
        m_scratch->write("run.jsonl", contentOf(dataPath("stored/v1/record.jsonl")));
    }

    void cleanup() { QDir::setCurrent(m_startFolder); }

    void nothingIsWrittenIfAnOutputWouldLandOnAnotherFile_data() {
        QTest::addColumn<QString>("victim");
        for (const auto& [line, victim] : {std::pair{"run --objects in/a.png in/b.png", "the image in/a.png"},
                                           {"run --save-recipe in/a.png in/b.png -o new/", "the image in/a.png"},
                                           {"run in/a.png --values no-extension", "the image no-extension"},
                                           {"code --save-recipe in/a.png in/b.png", "the image in/a.png"},
                                           {"run in/a.png --objects link", "the input link"},
                                           {"run in/a.png --reference out/a.png -o out/../out/a.png", "the reference"},
                                           {"run in/a.png --kernel k.cl -o k.cl", "the kernel k.cl"},
                                           {"run in/a.png --before kernel:k.cl --objects hard", "the kernel hard"},
                                           {"run in/a.png -o new.png --objects ./new.png", "the result"},
                                           {"run in -o new/ --objects new", "the folder for results"},
                                           {"run in/a.png --objects t.csv --values t.csv", "the table of objects"},
                                           {"watch --record r --capture a=r -- true", "the record r"},
                                           {"watch --capture a=c --capture b=./c -- true", "the capture ./c"},
                                           {"watch --record in/a.png -- true", "the image in/a.png"},
                                           {"watch --capture a=k.cl -- cat k.cl", "own file k.cl"},
                                           {"summary run.jsonl --trace in/a.png", "the image in/a.png"}})
            QTest::newRow(line) << victim;
    }

    void nothingIsWrittenIfAnOutputWouldLandOnAnotherFile() {
        QFETCH(QString, victim);
        QFile::link("in/a.png", "link");
        std::filesystem::create_hard_link("k.cl", "hard");
        const auto before = allFiles();
        const Finished refused = run(QTest::currentDataTag());
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.err, victim);
        QVERIFY(allFiles() == before && !QFile::exists("new"));
    }

    void aResultInAFolderStepsAsideForTheOtherFiles() {
        QCOMPARE(run("run in --reference out/a.png -o out --objects out/b.png").status, 0);
        QCOMPARE(QDir("out").entryList(QDir::Files), (QStringList{"a-2.png", "a.png", "b-2.png", "b.png"}));
        QCOMPARE(contentOf("out/a.png"), contentOf("in/a.png"));
    }

    void aStackThatFailsIsInNoTable() {
        writeStack("stacks/1.tif", 2);
        writeStack("stacks/2.tif", 3, true);
        writeStack("stacks/3.tif", 2);
        const Finished batch = run("run stacks --page all -o out --objects o.csv --values v.csv --json");
        QCOMPARE(batch.rows().size(), 4);
        QCOMPARE(inputsIn("o.csv"), (QStringList{"stacks/1.tif", "stacks/3.tif"}));
        QCOMPARE(QDir::fromNativeSeparators(contentOf("v.csv")).count("\"stacks/2.tif\","), 1);
        VERIFY_CONTAINS(QString(contentOf("v.csv")), "unsupported form");
    }

    void anInterruptedBatchDescribesWhatItSaved() {
        writeStack("stacks/1.tif", 2);
        writeStack("stacks/2.tif", 20'000);
        writeStack("stacks/3.tif", 2);
        for (const char* name : {"out/1.tif", "out/2.tif", "o.csv", "v.csv"})
            m_scratch->write(name, oldTable);
        QProcess process;
        start(process, umatscopePath(), wordsOf("run stacks --page all -o out --objects o.csv --values v.csv"),
              {QString(progressVariable) + "=1"});
        process.setReadChannel(QProcess::StandardError);
        while (!process.readAll().contains("2.tif, page"))
            QVERIFY(process.waitForReadyRead());
        sendSignal(process, SIGTERM);
        const Finished stopped = finish(process);
        VERIFY_CONTAINS(stopped.err, "1 of 3 images done");
        QVERIFY(stopped.out.contains(QDir::toNativeSeparators("out/1.tif")) && !stopped.out.contains("2.tif"));
        QCOMPARE(contentOf("out/2.tif"), oldTable);
        QCOMPARE(inputsIn("o.csv") + inputsIn("v.csv"), QStringList(2, "stacks/1.tif"));
        QCOMPARE(QDir().entryList({"*.csv*"}).size(), 2);
    }

    void aTableSparesImagesOfOtherFormatsAndSidecars() {
        m_scratch->write("sky.fits", QByteArray("SIMPLE  =").leftJustified(2880) + QByteArray(2880, 0));
        m_scratch->write("in/a.png.aux.xml", "<PAMDataset/>");
        const auto before = allFiles();
        VERIFY_CONTAINS(run("run in/a.png --objects sky.fits").err,
                        "sky.fits with the table of objects, since it holds something else");
        VERIFY_CONTAINS(run("run in/a.png --objects in/a.png.aux.xml").err, "the description of the input");
        QCOMPARE(allFiles(), before);
        VERIFY_CONTAINS(run("run in/b.png -o in/a.png").err, "a.png.aux.xml describes the old file");
    }

    void aBlankPageNeitherFailsAStackNorSetsItsThresh() {
        writeTestTiff("blank.tif", {TiffPage{.bits = 16, .stored = [](int, int, int) { return 0; }},
                                    TiffPage{.bits = 16, .stored = [](int x, int, int) { return 10 * x; }}});
        QCOMPARE(run("run blank.tif --page all --json").rows().at(1)["thresh"], 180);
        const Finished classes = run("run blank.tif --page all --classes 3");
        QCOMPARE(classes.status, 0);
        VERIFY_CONTAINS(classes.err, "Nothing is selected, since 3 classes need as many different values");
        QCOMPARE(run("run blank.tif --classes 3").status, 1);
    }

    void aCommandKeepsTheOptionsBesideARecipeWithAKernel() {
        const QString own = "run in/a.png --values v.csv ";
        QCOMPARE(runUmatscope((own + "--before kernel::/kernels/sobel.cl --save-recipe r.json").split(' ')).status, 0);
        QCOMPARE(runUmatscope((own + "--recipe r.json --thresh 9").split(' ')).status, 0);
        VERIFY_CONTAINS(contentOf("v.csv"), "umatscope run in/a.png --recipe r.json --thresh 9\"");
    }

    void severalImagesEndWithATotal() {
        VERIFY_CONTAINS(run("run in/a.png in/b.png missing.png").out, "Total: 2 of 3 images done, 1 failed, in ");
        QVERIFY(!run("run in/a.png").out.contains("Total"));
    }

    void aFullDiskIsNamedAndLeavesNoTableThatLies() {
        m_scratch->write("o.csv", oldTable);
        const Finished noResult = runWith("full", wordsOf("run in -o out --objects o.csv"), m_scratch->path("out"));
        VERIFY_CONTAINS(noResult.err, "cannot save out/a.png: No space left");
        QVERIFY(noResult.out.isEmpty() && contentOf("o.csv") == oldTable);

        // The limit lets the masks through, and stops the table.
        m_scratch->save("in/a.png", hardMask("checkerboard", 200));
        const Finished noTable =
            runUmatscopeAfter("trap '' XFSZ; ulimit -f 100", wordsOf("run in -o out --objects o.csv --connectivity 4"));
        QCOMPARE(noTable.status, 1);
        VERIFY_CONTAINS(noTable.err,
                        "cannot save o.csv: File too large. The table of the earlier results is now o.csv.outdated");
        QCOMPARE(readImage("out/a.png").image.width(), 200);
        QVERIFY(!QFile::exists("o.csv") && contentOf("o.csv.outdated") == oldTable);
    }

    void theTableOfValuesRepeatsEachResult() {
        QCOMPARE(
            run("run in --before blur:1 --local sauvola --k 0.4 --after open:5 --bits 1 -o out --values v.csv").status,
            0);
        const QStringList rows = QString(contentOf("v.csv")).split("\r\n");
        QCOMPARE(rows[0], "file,page,channel,result,method,type,thresh,bounds,objects,notices,error,command");
        const QByteArray first = contentOf("out/b.png");
        QFile::remove("out/b.png");
        QCOMPARE(runUmatscope(QProcess::splitCommand(rows[2].section(',', -1).remove('"')).mid(1)).status, 0);
        QCOMPARE(contentOf("out/b.png"), first);
    }

    void aBatchSaysWhatItLeavesUndone() {
        m_scratch->write("in/letter.pdf", "%PDF-1.7");
        const Finished batch = run("run in --thresh otsu --page all --whole-stack");
        QCOMPARE(batch.status, 0);
        VERIFY_CONTAINS(batch.err, "letter.pdf");
        VERIFY_CONTAINS(batch.err, "once for each file");
    }

    void ourOwnMaskIsAReference() {
        for (const QString& line :
             {dataPath("forms/grey16.png") + " --thresh otsu", dataPath("forms/float32.tif"),
              QString("in/a.png --maxval 1"), dataPath("work/hyperstack.tif") + " --page all --thresh otsu"}) {
            for (const QString bits : {"8", "1"}) {
                run("run " + line + " -o mask.tif --bits " + bits);
                QCOMPARE(run("run " + line + " --reference mask.tif --verify").status, 0);
                VERIFY_CONTAINS(run("run " + line + " --reference mask.tif --verify --type binary-inv").err,
                                "pixels differ");
            }
        }
    }

    void aKernelThatSelectsNothingDiffersFromAMask() {
        const QString image = dataPath("forms/grey16.png");
        run("run " + image + " --thresh otsu -o mask.tif --bits 8");
        const QString line =
            "run " + image + " --reference mask.tif --verify --thresh 65535 --kernel :/kernels/naive-scalar.cl";
        VERIFY_CONTAINS(runUmatscope(QProcess::splitCommand(line)).err, "pixels differ");
    }
};

REGISTER_SUITE(OutputsTest);

} // namespace umatscope::test

#include "OutputsTest.moc"
