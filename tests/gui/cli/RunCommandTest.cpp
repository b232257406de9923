#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

#include <QDir>

#include <filesystem>

namespace umatscope::test {

class RunCommandTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    const Image m_image = randomImage({97, 31});
    const QString m_file = m_scratch.save("in.png", m_image);

private slots:
    void reportsCompiledThenMemoryThenDisk() {
        const QStringList arguments{"run", m_file,     "--json",      "--repeat",
                                    "2",   "--verify", "--cache-dir", m_scratch.path("origin")};
        const Finished first = runUmatscope(arguments);
        QCOMPARE(first.status, 0);
        QCOMPARE(first.at("format"), 1);
        QVERIFY(first.at("device.kind") != "host");
        QCOMPARE(first.at("image.width"), 97);
        QCOMPARE(first.at("image.depth"), "u8");
        QCOMPARE(first.at("image.pages"), 1);
        QCOMPARE(first.at("thresh"), 100);
        QCOMPARE(first.at("program.origin"), "compiled");
        QCOMPARE(first.at("program.reason"), "first use");
        VERIFY_CONTAINS(first.at("program.options").toString(),
                        "-D THRESH_BINARY -D T=uchar16 -D T1=uchar -D STRIDE_SIZE=1");
        QCOMPARE(first.at("launch.global")[1], 31);
        for (const char* step : {"build", "upload", "launch", "kernel", "download", "total"})
            QVERIFY2(first.at(QString("ms.") + step).toDouble() > 0, step);
        QCOMPARE(first.at("program.origin", 1), "memory");
        QCOMPARE(first.at("ms.upload", 1), 0);
        QCOMPARE(first.at("cache.memory_hits", 1), 1);

        const Finished second = runUmatscope(arguments);
        QCOMPARE(second.at("program.origin"), "disk");
        QCOMPARE(second.at("program.key"), first.at("program.key"));
        QCOMPARE(second.at("cache.compiles", 1), 0);
    }

    void savesTheResult_data() {
        QTest::addColumn<QString>("type");
        for (const char* type : {"binary-inv", "THRESH_BINARY_INV", "thresh_Binary_inv", "1"})
            QTest::newRow(type) << type;
    }

    void savesTheResult() {
        QFETCH(QString, type);
        const Scratch scratch;
        const QString output = scratch.path(type + " größe 图.png");
        const Finished run = runUmatscope({"run", m_file, "-o", output, "--type", type, "--thresh", "60.5",
                                           "--maxval=200", "--stride", "4", "--vector-width", "2"},
                                          {"LC_ALL=C", "QT_QPA_PLATFORM=none"});
        QCOMPARE(run.err, "");
        VERIFY_SAME_PIXELS(readImage(output).image, openCvThreshold(m_image, {ThresholdType::BinaryInv, 60.5, 200}));
    }

    void refuses_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const auto add = [](const QStringList& arguments, int status, const char* message) {
            QTest::newRow(message) << arguments << status << message;
        };
        add({"run"}, 2, "needs an image");
        add({"rnu", m_file}, 2, "\"rnu\" is not a command");
        add({"run", m_file, "--nope"}, 2, "nope");
        add({"run", m_file, "--type", "5"}, 2, "--type takes binary");
        add({"run", m_file, "--thresh", "nan"}, 2, "not \"nan\"");
        add({"run", m_file, "--thresh", "1,5"}, 2, "not \"1,5\"");
        add({"run", m_file, "--maxval", "12x"}, 2, "--maxval takes a number");
        add({"run", m_file, "--stride", "65"}, 2, "from 1 to 64");
        add({"run", m_file, "--vector-width", "3"}, 2, "1, 2, 4, 8 or 16");
        add({"run", m_file, "--repeat", "0"}, 2, "--repeat takes");
        add({"run", m_file, "--window", "5"}, 2, "--window needs --local");
        add({"run", m_file, "--local", "mean", "--window", "4"}, 2, "an odd number");
        add({"run", m_file, "--local", "sauvola", "--offset", "4"}, 2, "--offset does not apply to --local sauvola");
        add({"run", m_file, "--local", "mean", "--type", "trunc"}, 2, "must be binary or binary-inv");
        add({"run", m_file, "--region", "1,2,3"}, 2, "X,Y,WIDTH,HEIGHT");
        add({"devices", "--stride", "2"}, 2, "does not apply");
        add({"run", m_file, m_file, "-o", m_scratch.path("one.png")}, 2, "must be a folder");
        add({"run", m_scratch.path("absent.png")}, 1, "absent.png: No such file");
        add({"run", dataPath("released")}, 1, "it is a folder that holds no image");
        add({"run", m_file, "--device", "abacus"}, 1, "no device matches \"abacus\"");
        add({"run", m_file, "--page", "2"}, 1, "no page 2");
        add({"run", m_file, "--channel", "alpha"}, 1, "no alpha channel");
        add({"run", m_file, "-o", m_scratch.path("./in.png")}, 1, "will not overwrite the input");
        add({"run", m_file, "-o", m_scratch.path("out.jpg")}, 1, "must end in .png");
        add({"run", m_file, "-o", m_scratch.path("no/out.png")}, 1, "folder does not exist");
    }

    void refuses() {
        QFETCH(QStringList, arguments);
        QFETCH(int, status);
        QFETCH(QString, message);
        const Finished run = runUmatscope(arguments);
        VERIFY_CONTAINS(run.err, message);
        QCOMPARE(run.status, status);
        QCOMPARE(run.out, "");
        VERIFY_SAME_PIXELS(readImage(m_file).image, m_image);
    }

    void aBatchSkipsBadFilesAndOverwritesNothing() {
        const Scratch scratch;
        const Image other = randomImage({20, 20}, 5);
        const Finished run = runUmatscope({"run", scratch.save("sub/a.pgm", other), scratch.write("bad.png", "text"),
                                           scratch.save("a.png", m_image), "-o", scratch.path(), "--json"});
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.err, "bad.png: it is not an image");
        QCOMPARE(run.rows().size(), 2);
        VERIFY_SAME_PIXELS(readImage(scratch.path("a.png")).image, m_image);
        VERIFY_SAME_PIXELS(readImage(scratch.path("a-2.png")).image, openCvThreshold(other, {}));
        VERIFY_SAME_PIXELS(readImage(scratch.path("a-3.png")).image, openCvThreshold(m_image, {}));
    }

    void theHelpFitsAScreenAndEachCommandHasItsOwn() {
        const QStringList lines = runUmatscope({"--help"}).out.split('\n');
        QCOMPARE_LE(lines.size(), 24);
        QVERIFY(std::ranges::all_of(lines, [](const QString& line) { return line.size() <= 80; }));
        const QString summary = runUmatscope({"summary", "--help"}).out;
        QVERIFY(summary.contains("--trace") && !summary.contains("--thresh"));
    }

    void compilesWithoutWarningsOnTheTerminal() {
        const QString floats = m_scratch.save("floats.tif", randomImage({97, 31, 1, Depth::F32}));
        for (const QStringList& arguments :
             {QStringList{"run", m_file, "--local", "sauvola"}, QStringList{"run", floats, "--thresh", "otsu"}}) {
            const Finished run =
                runUmatscope(arguments + QStringList{"--cache-dir", m_scratch.path("cold")}, {"POCL_KERNEL_CACHE=0"});
            VERIFY_CONTAINS(run.out, "compiled");
            QCOMPARE(run.err, "");
        }
    }

    void runsALocalMethod() {
        const Finished run =
            runUmatscope({"run", m_file, "--local", "sauvola", "--window", "31", "--k", "0.3", "--verify", "--json"});
        QCOMPARE(run.at("local.k"), 0.3);
        QCOMPARE(run.at("differing_pixels"), 0);
        VERIFY_CONTAINS(run.at("program.options").toString(), "LOCAL_SAUVOLA");
        VERIFY_CONTAINS(runUmatscope({"run", m_file, "--local", "sauvola", "--stride", "4"}).err, "have no effect");
    }

    void takesNamesThatAreNotUtf8() {
        const Scratch scratch;
        const auto runInScratch = [&](const QString& arguments) {
            const QString line = R"sh(cd "$1" && name=$(printf 'gr\366sse.png') && cp "$2" "$name" && "$0" run )sh";
            return runProgram("sh", {"-c", line + arguments, umatscopePath(), scratch.path(), m_file});
        };
        QCOMPARE(runInScratch(R"("$name" -o "out-$name" && cp "out-$name" plain.png)").err, "");
        VERIFY_SAME_PIXELS(readImage(scratch.path("plain.png")).image, openCvThreshold(m_image, {}));
        // Qt cannot name the file, and so could not remove it.
        std::filesystem::remove_all(scratch.path().toStdString());
    }

    void explainsAMissingDisplay() {
        for (const char* display : {"DISPLAY=", "DISPLAY=:4093"}) {
            const Finished run = runUmatscope({m_file}, {display, "WAYLAND_DISPLAY=", "QT_QPA_PLATFORM="});
            QCOMPARE(run.status, 1);
            VERIFY_CONTAINS(run.err, "Use \"umatscope run\"");
        }
    }
};

REGISTER_SUITE(RunCommandTest);

} // namespace umatscope::test

#include "RunCommandTest.moc"
