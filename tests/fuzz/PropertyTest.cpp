#include "tests/fuzz/LiveTargets.h"
#include "tests/fuzz/Targets.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class PropertyTest : public QObject {
    Q_OBJECT

    static std::string mutated(std::string bytes, Dice& dice) {
        for (int edits = dice.between(1, 4); edits > 0 && !bytes.empty(); --edits) {
            const int at = dice.between(0, static_cast<int>(bytes.size()) - 1);
            const auto byte =
                static_cast<char>(dice.between(0, 1) == 0 ? dice.between('0', '9') : dice.between(0, 255));
            const int kind = dice.between(0, 5);
            bytes.replace(at, kind == 0 ? bytes.size() : kind == 1 ? 0 : 1, kind == 2 ? 0 : 1, byte);
        }
        return bytes;
    }

private slots:
    void mutatedImagesAreRefusedOrConsistent() {
        Dice dice(1);
        int accepted = 0;
        for (const char* seed : {"P1 3 2 010 101\n", "P2 2 2 #c\n1000 1 2 3 999\n", "P3 1 1 9 1 2 3\n", "P4 9 2 abcd",
                                 "P5 2 2 300 \1a\1b\1\1\1\2", "P6\r\n1 2\r\n255\r\nabcdef"}) {
            for (int round = 0; round < 3000; ++round)
                accepted += exerciseParsers(mutated(seed, dice)) ? 1 : 0;
        }
        QCOMPARE_GT(accepted, 500);
    }

    void mutatedDescriptionsFitTheirFile() {
        Dice dice(3);
        for (const char* seed : {"ImageJ=1\nimages=12\nchannels=3\nslices=4\nunit=um\ncf=0\nc0=-3\nc1=1\n",
                                 "IJIJlabl\1\1\1\1abcdefghijklmnop",
                                 "<GDALMetadata><Item sample='1' role='description'>NIR</Item></GDALMetadata>",
                                 "<OME><Image><Pixels DimensionOrder='XYZCT' SizeC='3' SizeZ='2' SizeT='2' "
                                 "PhysicalSizeX='1' PhysicalSizeY='1'>"
                                 "<TiffData IFD='6' PlaneCount='6'/><TiffData FirstT='1' IFD='0' "
                                 "PlaneCount='6'/></Pixels></Image></OME>"}) {
            for (int round = 0; round < 4000; ++round)
                QCOMPARE(errorOf([&] { exerciseParsers(mutated(seed, dice)); }), "nothing thrown");
        }
    }

    void mutatedSourcesAndLogsAreTakenApartSafely() {
        Dice dice(4);
        const std::string kernel = contentOf(dataPath("kernels/hard-to-probe.cl")).toStdString();
        for (const std::string& seed :
             {kernel,
              std::string("kernel void k(){do switch(a){case 1:M(x){y++;}default:;}while(--i);L:if(a)U "
                          "for(;;)--*p;else{int a[]={1},*b=a;}}"),
              std::string(
                  "Read-write data race at local memory\n\tFirst entity: Global(1,2,3)\n\tAt line 9 (c)\n\tWork-group: "
                  "(1,0,0)\n\tAt line 11\nIndex (3) exceeds static array\nx.cl:1:2: error: e")}) {
            for (int round = 0; round < 3000; ++round) {
                std::string bytes = mutated(seed, dice);
                bytes.insert(dice.between(0, static_cast<int>(bytes.size())), 1,
                             std::string_view("{}();#\"\\\n").at(round % 9));
                QCOMPARE(errorOf([&] { exerciseParsers(bytes); }), "nothing thrown");
            }
        }
    }

    void mutatedAreasAndStoredFilesAreRefusedOrSound() {
        Dice dice(5);
        const auto bodyOf = [](const char* name) { return contentOf(dataPath(name)).mid(28).toStdString(); };
        for (const std::string& seed : {std::string("ellipse:4,3,2.5,1e1"), std::string("polygon:0,0,8,1,-3,6.5,9e9,2"),
                                        bodyOf("stored/v1/frame.umssnapshot"), bodyOf("stored/v2/sampled.umscapture"),
                                        contentOf(dataPath("stored/v1/record.jsonl")).toStdString()}) {
            for (int round = 0; round < (seed.size() < 100 ? 3000 : 200); ++round)
                QCOMPARE(errorOf([&] { exerciseParsers(mutated(seed, dice)); }), "nothing thrown");
        }
    }

    void mutatedOrdersNotesAndSettingsAreRefusedOrSound() {
        Dice dice(6);
        for (const std::string& seed : liveSeeds()) {
            const std::array names{"orders", "note", "setting"};
            const auto* reader =
                std::ranges::find_if(names, [&](const char* name) { return exerciseParser(name, seed); });
            QVERIFY(reader != names.end());
            for (int round = 0; round < 300; ++round)
                QCOMPARE(errorOf([&] { exerciseParser(*reader, mutated(seed, dice)); }), "nothing thrown");
        }
    }

    void aNoteCannotClaimMoreThanItHolds() {
        VERIFY_CONTAINS(errorOf([] { exerciseNote(launchNoteSeed(1 << 29)); }), "larger than its buffer");
    }

    void mutatedDirectivesAndDryRunsEndSafely() {
        Dice dice(7);
        const std::string seed = contentOf(dataPath("kernels/passes.cl")).toStdString();
        for (const char* name : {"directives", "dry-run"}) {
            QVERIFY(exerciseParser(name, seed));
            for (int round = 0; round < 300; ++round)
                QCOMPARE(errorOf([&] { exerciseParser(name, mutated(seed, dice)); }), "nothing thrown");
        }
    }

    void noChangedEntryIsAccepted() {
        Dice dice(2);
        const std::string entry =
            StoredProgram{{"source", "-D A", "device"}, "kernel", "log", 12.5, std::string(200, 'b')}.encode();
        QVERIFY(exerciseParsers(entry));
        for (int round = 0; round < 10000; ++round) {
            const std::string bytes = mutated(entry, dice);
            QCOMPARE(exerciseParsers(bytes), bytes == entry);
        }
    }

    void anyRowUnpacksWithinItsBits() {
        for (int round = 0; round < 10000; ++round) {
            const Image noise = randomImage({5 + round % 900, 1}, round);
            const std::string bytes(reinterpret_cast<const char*>(noise.rowData(0)), noise.width());
            QCOMPARE(errorOf([&] { exerciseParsers(bytes); }), "nothing thrown");
        }
    }
};

REGISTER_SUITE(PropertyTest);

} // namespace umatscope::test

#include "PropertyTest.moc"
