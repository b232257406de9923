#include "gui/image/strip/StepCard.h"
#include "gui/image/strip/StepCatalogue.h"
#include "tests/support/Cli.h"
#include "tests/support/Suite.h"
#include "tests/support/Videos.h"
#include "tests/support/WindowDriver.h"

#include <QtWidgets>

namespace umatscope::test {

class FindingTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

    static QStringList namesIn(const Chain& chain) {
        QStringList names;
        for (const Step& step : chain.row)
            names << qs(step.operation->name);
        return names;
    }

private slots:
    void everydayWordsPutAStepAtItsPlace_data() {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("card");
        QTest::addColumn<QString>("chain");
        QTest::newRow("count") << "count"
                               << "coins.png"
                               << "threshold objects";
        QTest::newRow("particles") << "analyze particles"
                                   << "Threshold"
                                   << "threshold objects";
        QTest::newRow("blur") << "blur"
                              << "Threshold"
                              << "blur threshold";
        QTest::newRow("watershed") << "watershed"
                                   << "coins.png"
                                   << "threshold split";
        QTest::newRow("rolling ball") << "rolling ball"
                                      << "Threshold"
                                      << "tophat threshold";
        QTest::newRow("specks") << "remove small objects"
                                << "coins.png"
                                << "threshold min-area";
        QTest::newRow("adaptive") << "adaptive"
                                  << "coins.png"
                                  << "local";
    }

    void everydayWordsPutAStepAtItsPlace() {
        QFETCH(QString, words);
        QFETCH(QString, card);
        QFETCH(QString, chain);
        WindowDriver ui(m_scratch);
        ui.open(":/samples/coins.png");
        ui.addStep(words, card);
        QCOMPARE(namesIn(ui.workbench().chain()).join(' '), chain);
        QVERIFY(!ui.workbench().runs().isStale());
    }

    void motionIsFoundAndNeedsFrames() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/coins.png");
        ui.addStep("motion", "coins.png");
        VERIFY_CONTAINS(ui.label("offer help"), "needs a video");
        QApplication::activePopupWidget()->close();
        ui.open(makeVideo(m_scratch, "clip.mkv"));
        ui.addStep("motion", "clip.mkv");
        ui.type("Thresh", "10");
        QVERIFY(!samplesOf(ui.picture()).contains(255));
        ui.press(QKeySequence("Ctrl+PgDown"));
        QVERIFY(samplesOf(ui.picture()).contains(255));
        QVERIFY(!ui.workbench().runs().isStale());
    }

    void nothingThatIsOfferedFails_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("image");
        QTest::newRow("grey") << "--thresh 100"
                              << "forms/rgb8.png";
        QTest::newRow("no mask") << "--type trunc"
                                 << "forms/rgb8.png";
        QTest::newRow("colour") << "--channel all"
                                << "forms/rgb8.png";
        QTest::newRow("no-data") << "--objects unused"
                                 << "work/nodata.tif";
        QTest::newRow("classes") << "--classes 3"
                                 << "forms/five-pages.tif";
    }

    void nothingThatIsOfferedFails() {
        QFETCH(QString, options);
        QFETCH(QString, image);
        WindowDriver ui(m_scratch, recipeOf(options + " --device host"));
        ui.open(dataPath(image));
        const Recipe start = ui.workbench().recipe();
        int taken = 0;
        for (const Offer& offer : offersAfter(0, ui.workbench(), *ui.window().findChild<StepActions*>(), true)) {
            if (!offer.obstacle.isEmpty() || !offer.findObstacle().isEmpty())
                continue;
            offer.take();
            ui.settle();
            QVERIFY2(!ui.workbench().runs().isStale(), qPrintable(offer.title + ": " + ui.banner()));
            ui.workbench().edit([&](Recipe& recipe) { recipe = start; });
            ui.settle();
            ++taken;
        }
        QCOMPARE_GT(taken, 5);
    }

    /// Of four true squares, one is found, two are joined by a bridge, and one is missing. A fifth square is not true.
    void theCountIsTheHeadlineAndTheScoreNamesEachFate() {
        const auto squares = [](const QList<int>& present, int x, int y) {
            return present.contains(x / 12) && x % 12 < 8 && y < 8;
        };
        const QString truth = m_scratch.save("truth.png", makeImage(60, 10, Depth::U8, [&](int x, int y) {
                                                 return 255 * squares({0, 1, 2, 3}, x, y);
                                             }));
        const QString image = m_scratch.save("found.png", makeImage(60, 10, Depth::U8, [&](int x, int y) {
                                                 return 255 * (squares({0, 1, 2, 4}, x, y) || (y == 3 && x / 8 == 2));
                                             }));
        const Finished run = runUmatscope({"run", image, "--truth", truth, "--json"});
        for (const auto& [fate, count] : {std::pair{"matched", 1}, {"merged", 2}, {"missed", 1}, {"extra", 1}})
            QCOMPARE(run.at(QString("score.") + fate).toInt(-1), count);

        WindowDriver ui(m_scratch, recipeOf("--objects unused"));
        ui.open(image);
        QCOMPARE(ui.label("object count"), "3 objects");
        ui.workbench().edit([&](Recipe& recipe) {
            recipe.reference = truthOf(Document::read(toPath(truth), {}, openImage), recipe.connectivity());
        });
        ui.settle();
        VERIFY_CONTAINS(ui.facts("Edited kernel"), "1, 2, 1");
    }

    void theOverlayKeepsTheColours() {
        QImage photo(24, 24, QImage::Format_RGB32);
        photo.fill(qRgb(120, 20, 40));
        QPainter(&photo).fillRect(4, 4, 12, 12, qRgb(90, 250, 160));
        const QString image = m_scratch.path("colours.png");
        QVERIFY(photo.save(image));
        WindowDriver ui(m_scratch, recipeOf("--objects unused"));
        ui.open(image);
        ui.window().desk().viewActions().setMode(ViewMode::Overlay);
        const QString saved = m_scratch.path("overlay.png");
        QCOMPARE(runUmatscope({"run", image, "--overlay", saved}).status, 0);
        for (const Image& overlay : {ui.shownPixels(), readImage(saved).image}) {
            QCOMPARE((QList{overlay.at(21, 21, 0), overlay.at(21, 21, 1), overlay.at(21, 21, 2)}),
                     (QList<double>{120, 20, 40}));
            QCOMPARE((QList{overlay.at(6, 13, 0), overlay.at(6, 13, 1), overlay.at(6, 13, 2)}),
                     (QList<double>{90, 250, 160}));
        }
    }

    void savingTheCurveFillsThePlot() {
        const QString video = makeVideo(m_scratch, "curve.mkv");
        WindowDriver ui(m_scratch);
        ui.open(video);
        auto& plot = ui.find<QWidget>("Over time");
        const auto inkNearTheEnd = [&] {
            const QImage strip = plot.grab({plot.width() * 3 / 4, 0, 1, plot.height() - 20}).toImage();
            QSet<QRgb> colours;
            for (int y = 0; y < strip.height(); ++y)
                colours << strip.pixel(0, y);
            return colours.size();
        };
        const qsizetype before = inkNearTheEnd();
        ui.window().files().startBatch(
            {.input = toPath(video), .table = toPath(m_scratch.path("curve.csv")), .isCurve = true});
        waitUntil([&] { return ui.window().findChild<QProgressDialog*>() == nullptr; });
        QCOMPARE_GT(inkNearTheEnd(), before);

        ui.addStep("Objects", "Threshold");
        ui.window().files().startBatch(
            {.input = toPath(video), .table = toPath(m_scratch.path("counts.csv")), .isCurve = true});
        waitUntil([&] { return QFile::exists(m_scratch.path("counts.csv")); });
        VERIFY_CONTAINS(contentOf(m_scratch.path("counts.csv")), " --objects ");
    }

    void aThumbnailShowsTheWholePicture() {
        WindowDriver ui(m_scratch);
        ui.open(m_scratch.save("edge.png", makeImage(600, 100, Depth::U8, [](int x, int) { return 255 * (x < 60); })));
        const auto& card = ui.find<StepCard>("Threshold card");
        waitUntil([&] { return !card.thumbnail().isNull(); });
        const QImage thumbnail = card.thumbnail();
        QCOMPARE_GT(thumbnail.width(), 4 * thumbnail.height());
        QCOMPARE(qGray(thumbnail.pixel(1, 1)), 255);
        QCOMPARE(qGray(thumbnail.pixel(thumbnail.width() / 2, 1)), 0);
    }
};

REGISTER_SUITE(FindingTest);

} // namespace umatscope::test

#include "FindingTest.moc"
