#include "engine/check/Dice.h"
#include "gui/core/Format.h"
#include "gui/core/text/RaceText.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"
#include <QJsonArray>
#include <QTest>

namespace umatscope::test {

class DemoCommandsTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    static Lap lapOf(const char* name, double uploadMs, double totalMs, std::size_t differing = 0) {
        Lap lap{{.name = name}};
        lap.report.trace.ms = totalMs;
        lap.report.trace.events.push_back(Event::of(Event::Kind::Upload, "", 0, uploadMs));
        lap.report.comparison = Comparison{differing};
        return lap;
    }

private slots:
    void theLaunchIsTheOneThatOpenCvMakes() {
        for (const int width : {640, 1001, 1002, 4100}) {
            const QString image = m_scratch.save("a.pgm", randomImage({width, 37}));
            const auto launchOf = [&](const QStringList& command) {
                const QString record = m_scratch.path("record.jsonl");
                if (const Finished run = runWatch({"--record", record}, command); run.status != 0)
                    throw Error(run.err.toStdString());
                const QJsonObject launch = recordLines(record, "launch").last();
                const QJsonArray arguments = launch["arguments"].toArray();
                // The steps, offsets, rows and columns.
                return QJsonArray{
                    launch["kernel"],      recordLines(record, "build").last()["options"].toString().simplified(),
                    launch["global"],      launch["local"],
                    arguments[1]["value"], arguments[2]["value"],
                    arguments[4]["value"], arguments[5]["value"],
                    arguments[6]["value"], arguments[7]["value"]};
            };
            const QJsonArray theirs = launchOf(watchedCommand({"width", QString::number(width)}));
            VERIFY_CONTAINS(theirs[1].toString(), width == 1001 ? "T=uchar " : "T=uchar");
            QVERIFY(theirs[2].isArray() && !theirs[9].isNull());
            QCOMPARE(launchOf({umatscopePath(), "run", image, "--as-opencv", "--verify"}), theirs);
        }
        QCOMPARE(runUmatscope({"run", defaultSample, "--as-opencv", "--json"}).at("launch.source"), "opencv");
        QCOMPARE(runUmatscope({"run", defaultSample, "--as-opencv", "--stride", "2"}).status, 2);
    }

    void everyDeviceRacesAndAgrees() {
        const QString output = m_scratch.path("raced.png");
        const Finished race = runUmatscope({"run", defaultSample, "--device", "all", "--thresh", "otsu", "--after",
                                            "open:3", "--verify", "--json", "-o", output},
                                           {"POCL_DEVICES=pthread basic"});
        QCOMPARE(race.status, 0);
        QCOMPARE(race.at("device.kind"), "host");
        QCOMPARE_GE(race.rows().size(), 2);
        for (int row = 1; row < race.rows().size(); ++row) {
            QCOMPARE(race.at("differing_pixels", row), 0);
            QCOMPARE(race.at("program.origin", row), "memory");
            QVERIFY(race.at("ms.upload", row).toDouble() > 0);
        }
        QCOMPARE(readImage(output).image.width(), 512);
        VERIFY_CONTAINS(runUmatscope({"run", defaultSample, "--device", "all", "--kernel", ":/kernels/sobel.cl"}).out,
                        "failed: ");
    }

    void theVerdictOwnsUpToTransfers() {
        VERIFY_CONTAINS(raceSummary({lapOf("Host", 0, 4), lapOf("GPU", 9, 10)}),
                        "GPU computes 4.0 times as fast, but loses to Host on the transfers");
        VERIFY_CONTAINS(raceSummary({lapOf("Host", 0, 40), lapOf("GPU", 9, 10, 3)}),
                        "GPU wins, 4.0 times as fast as the next. The result of GPU differs in 3 pixels");
    }

    void namesLoseOnlyTheirNoise() {
        QCOMPARE(shortName({.name = "pthread-skylake-avx512-Intel(R) Xeon(R) CPU @ 2.20GHz",
                            .platform = "Portable Computing Language"}),
                 "Intel Xeon (PoCL)");
        QCOMPARE(shortName({.name = "AMD Radeon RX 6600 (navi23, LLVM 15.0.6, DRM 3.49)"}), "AMD Radeon RX 6600");
        QCOMPARE(shortName({.name = "NVIDIA H100 80GB HBM3"}), "NVIDIA H100 80GB HBM3");
    }
};

REGISTER_SUITE(DemoCommandsTest);

} // namespace umatscope::test

#include "DemoCommandsTest.moc"
