#include "engine/image/Channel.h"
#include "engine/ops/HostThreshold.h"
#include "gui/support/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class PipelineTest : public QObject {
    Q_OBJECT

private slots:
    void aSweepNeitherCompilesNorUploadsNorAllocates() {
        const Scratch scratch;
        Pipeline pipeline(scratch.storage());
        Request request{.image = randomImage({301, 77}), .verify = true};
        Outcome shown = pipeline.run(request);
        QVERIFY(shown.report.uploaded);
        std::set<const std::byte*> buffers;
        for (int thresh = -2; thresh <= 257; ++thresh) {
            request.params.thresh = thresh;
            shown = pipeline.run(request);
            buffers.insert(shown.picture.rowData(0));
            QCOMPARE(shown.report.differingPixels, 0U);
            QVERIFY(!shown.report.uploaded);
            QCOMPARE(qs(shown.report.kernel.value().lookup.reason), "only thresh changed");
        }
        QCOMPARE(shown.report.counts, (CacheCounts{260, 0, 1}));
        QCOMPARE(buffers.size(), 2U);
    }

    void aHeldPictureNeverChanges() {
        const Scratch scratch;
        const Image image = randomImage({100, 50});
        std::vector<Image> held;
        {
            Pipeline pipeline(scratch.storage());
            for (const double thresh : {0, 50, 100, 150})
                held.push_back(pipeline.run({.image = image, .params = {.thresh = thresh}}).picture);
            pipeline.run({.image = randomImage({100, 50}, 2)});
            pipeline.run({.image = randomImage({7, 7}), .device = "host"});
        }
        for (int i = 0; i < 4; ++i)
            VERIFY_SAME_PIXELS(held[i], hostThreshold(image, {.thresh = i * 50.0}));
    }

    void anotherImageOfTheSameShapeIsUploaded() {
        const Scratch scratch;
        Pipeline pipeline(scratch.storage());
        for (int seed = 0; seed < 3; ++seed)
            QCOMPARE(pipeline.run({.image = randomImage({64, 64}, seed), .verify = true}).report.differingPixels, 0U);
    }

    void findsDevices() {
        const DeviceList list{
            {{.name = "Ryzen 1", .kind = DeviceKind::Cpu}, {.name = "GeForce 4090", .kind = DeviceKind::Gpu}, {}}};
        QCOMPARE(list.find(""), 1U);
        QCOMPARE(list.find("1"), 1U);
        QCOMPARE(list.find("4090"), 1U);
        QCOMPARE(list.find("CPU"), 0U);
        QCOMPARE(list.find("ryz"), 0U);
        QCOMPARE(list.find("host"), 2U);
        VERIFY_CONTAINS(errorOf([&] { list.find("9"); }), "no device matches \"9\". The devices are 0 (Ryzen 1, cpu)");
    }

    void greyEqualsOpenCv() {
        for (const Depth depth : {Depth::U8, Depth::U16}) {
            const Image colour = randomImage({211, 103, 3, depth});
            cv::Mat grey;
            cv::cvtColor(toMat(colour), grey, cv::COLOR_RGB2GRAY);
            VERIFY_SAME_PIXELS(selectChannel(colour, Channel::Grey), fromMat(grey));
        }
        const Image rgba = randomImage({1, 1, 4, Depth::F64});
        const QList<double> s = samplesOf(rgba);
        QCOMPARE(selectChannel(rgba, Channel::Grey).at(0, 0), 0.299 * s[0] + 0.587 * s[1] + 0.114 * s[2]);
        QCOMPARE(samplesOf(selectChannel(rgba, Channel::All)), s.mid(0, 3));
        QCOMPARE(selectChannel(rgba, Channel::Blue).at(0, 0), s[2]);
        QCOMPARE(selectChannel(rgba, Channel::Alpha).at(0, 0), s[3]);
        VERIFY_CONTAINS(errorOf([] { selectChannel(randomImage({1, 1}), Channel::Red); }), "no red channel");
    }
};

REGISTER_SUITE(PipelineTest);

} // namespace umatscope::test

#include "PipelineTest.moc"
