#include "engine/check/Dice.h"
#include "gui/core/Format.h"
#include "gui/image/controls/BoundsPlot.h"
#include "gui/objects/ObjectsPanel.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QSlider>
#include <QTableView>
#include <QToolButton>

namespace umatscope::test {

class ChainWindowTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

    static QString count(WindowDriver& ui) { return ui.card("Objects").section('\n', 0, 0); }

    static void clickPixel(WindowDriver& ui, QPoint pixel) {
        QTest::mouseClick(&ui.view(), Qt::LeftButton, {}, ui.view().positionOf(pixel).toPoint());
        ui.settle();
    }

    /// Squares of 2, 4 and 3 pixels a side.
    QString squares() const {
        return m_scratch.save("squares.png", makeImage(20, 8, Depth::U8, [](int x, int y) {
                                  return x % 6 > 0 && y > 0 && std::max(x % 6, y) <= std::array{2, 4, 3, 0}.at(x / 6)
                                             ? 150 + 20 * (x / 6)
                                             : 10;
                              }));
    }

private slots:
    void stepsAreAddedMovedSwitchedAndUndone() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/coins.png");
        const auto ran = [&] {
            QStringList names;
            for (const StepReport& done : ui.report().steps)
                names << qs(done.name()) + (done.kept ? " kept" : "");
            return names.join(", ");
        };
        ui.addStep("Gaussian blur", "coins.png");
        ui.addStep("Open", "Threshold");
        ui.addStep("Fill holes", "Open");
        ui.click("Open card");
        ui.type("Size", "9");
        QCOMPARE(ran(), "blur kept, threshold kept, open, fill-holes");
        QCOMPARE(ui.card("Gaussian blur"), "sigma 2\nkept");
        ui.press(QKeySequence("Ctrl+Shift+Right"));
        QCOMPARE(ran(), "blur kept, threshold kept, fill-holes, open");
        ui.click("Gaussian blur card");
        ui.click("On");
        QCOMPARE(ran(), "threshold, fill-holes, open");
        ui.click("Open card");
        ui.click("Remove");
        QCOMPARE(ui.workbench().chain().list(Stage::Clean).size(), 1U);
        for (int i = 0; i < 3; ++i)
            ui.press(QKeySequence("Ctrl+Z"));
        QCOMPARE(ran().remove(" kept"), "blur, threshold, open, fill-holes");
        ui.press(QKeySequence("Ctrl+Shift+Z"));
        QCOMPARE(ran().remove(" kept"), "blur, threshold, fill-holes, open");
    }

    void aStepIsLookedAtAlone() {
        WindowDriver ui(m_scratch, recipeOf("--before median:3 --after erode:3"));
        ui.open(dataPath("skimage/coins.tif"));
        const Rect underCaption{0, 20, 199, 110};
        cv::Mat expected;
        cv::medianBlur(toMat(ui.workbench().document().source.image), expected, 3);
        ui.click("Median card");
        ui.click("Show This step");
        VERIFY_SAME_PIXELS(ui.shownPixels().view(underCaption), asRgb(fromMat(expected)).view(underCaption));
        ui.click("Show Result");
        VERIFY_SAME_PIXELS(ui.shownPixels(), asRgb(ui.picture()));
        QTest::keyPress(QApplication::focusWidget(), Qt::Key_S);
        VERIFY_SAME_PIXELS(ui.shownPixels().view(underCaption), asRgb(fromMat(expected)).view(underCaption));
        QTest::keyRelease(QApplication::focusWidget(), Qt::Key_S);
        VERIFY_SAME_PIXELS(ui.shownPixels(), asRgb(ui.picture()));
    }

    void theCountFollowsTheSliderAndTheTableThePicture() {
        WindowDriver ui(m_scratch);
        ui.open(squares());
        QVERIFY(!ui.workbench().chain().measures());
        ui.trigger("Table of objects");
        QCOMPARE(count(ui), "3 found");
        auto& table = ui.find<QTableView>("Objects");
        ObjectList& objects = ui.workbench().objects();
        table.sortByColumn(1, Qt::DescendingOrder);
        waitUntil([&] { return !objects.isSorting(); });
        const auto cell = [&](int row, int column) { return objects.data(objects.index(row, column)).toString(); };
        QCOMPARE((QStringList{cell(0, 1), cell(1, 1), cell(2, 1), cell(0, 0), cell(0, 8)}),
                 (QStringList{"16", "9", "4", "2", "170"}));
        clickPixel(ui, {14, 2});
        QCOMPARE(table.selectionModel()->selectedRows().value(0).row(), 1);
        table.selectRow(2);
        QCOMPARE(objects.picked(), 1U);

        ui.type("Thresh", "160");
        QCOMPARE(count(ui), "2 found");
        ui.click("Show Objects");
        const Image shown = ui.shownPixels();
        QVERIFY(shown.pixel(8, 3) != shown.pixel(14, 3) && shown.at(8, 3, 0) != shown.at(8, 3, 1));
        ui.window().findChild<ObjectsPanel*>()->exportTo(toPath(m_scratch.path("objects.csv")));
        waitUntil([&] { return QFile::exists(m_scratch.path("objects.csv")); });
        VERIFY_CONTAINS(QString(contentOf(m_scratch.path("objects.csv"))), ",1,2,9,14,2,13,1,3,3,190,190,190,,\r\n");
    }

    void aStepsNoticeGoesOnceItNoLongerHolds() {
        WindowDriver ui(m_scratch, recipeOf("--objects unused"));
        ui.open(squares());
        for (const char* type : {"trunc", "binary", "trunc"}) {
            ui.workbench().set("type", type);
            ui.settle();
            QCOMPARE(ui.banner().contains("Counting objects"), QString(type) == "trunc");
        }
    }

    void aMillionRowsSort() {
        WindowDriver ui(m_scratch, recipeOf("--objects unused --connectivity 4"));
        ui.open(m_scratch.save("board.pgm", hardMask("checkerboard", 1500)));
        ui.trigger("Table of objects");
        ObjectList& objects = ui.workbench().objects();
        ui.find<QTableView>("Objects").sortByColumn(3, Qt::DescendingOrder);
        waitUntil([&] { return !objects.isSorting(); });
        QCOMPARE(objects.rowCount(), 1'125'000);
        QCOMPARE(objects.data(objects.index(0, 0)).toString(), "1124251");
    }

    void twoHandlesSelectARange() {
        WindowDriver ui(m_scratch);
        ui.open(squares());
        ui.chooseMethod("Two bounds");
        auto& plot = ui.find<BoundsPlot>("Range");
        const auto xOf = [&](double value) { return QPoint(qRound(7 + value / 255 * (plot.width() - 14)), 20); };
        drag(plot, xOf(191), xOf(180));
        drag(plot, xOf(63), xOf(160));
        ui.settle();
        QCOMPARE(samplesOf(ui.picture()).count(255), 16);
        const NumberList before = ui.workbench().recipe().options().list("range");
        QTest::keyClick(&plot, Qt::Key_Right, Qt::ShiftModifier);
        QCOMPARE(ui.workbench().recipe().options().list("range"), (NumberList{before[0], before[1] + 1}));
        ui.open(m_scratch.save("deep.png", rowImage(Depth::U16, {0, 2000, 4000})));
        QCOMPARE(ui.workbench().recipe().options().list("range"), (NumberList{1000, 3000}));
    }

    void aClickPicksAColourAndTheCodeIsCopied() {
        Image colours({4, 1, 3});
        std::ranges::copy(std::array<std::uint8_t, 12>{250, 10, 20, 10, 200, 10, 200, 30, 10, 90, 90, 90},
                          colours.row<std::uint8_t>(0).begin());
        WindowDriver ui(m_scratch);
        ui.open(m_scratch.save("colours.png", colours));
        ui.chooseMethod("Colour");
        clickPixel(ui, {0, 0});
        QCOMPARE(samplesOf(ui.picture()), (QList<double>{255, 0, 255, 0}));
        QCOMPARE(ui.report().plots.at(0)->histogram.counts[60], 1U);
        ui.workbench().readouts().pointAt(QPoint(1, 0));
        ui.settle();
        VERIFY_CONTAINS(ui.label("cursor"), "RGB (10; 200; 10)    HSV (60; 242; 200)");
        ui.trigger("Copy as Python");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "umatscope.Chain.from_options(\"--type binary --hsv 169,");
        ui.trigger("Copy as Python with plain OpenCV");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "cv2.inRange(hsv, (169, 122, 125), (179, 255, 255))");
        clickPixel(ui, {1, 0});
        ui.workbench().set("type", std::string("binary-inv"));
        waitUntil([&] { return ui.label("share") == "75.0 % selected"; });
        ui.chooseMethod("Otsu");
        QCOMPARE(ui.workbench().document().channel, Channel::Grey);

        ui.open(defaultSample);
        ui.chooseMethod("Colour");
        QVERIFY(!ui.workbench().chain().selector().operation->needsColour() && ui.matchesHost());
    }

    void aRecipeComesBack() {
        WindowDriver ui(m_scratch, recipeOf("--local wolf --after open:5"));
        ui.open(":/samples/text.png");
        const Chain chain = ui.workbench().chain();
        ui.window().chainActions().saveRecipe(toPath(m_scratch.path("recipe.json")));
        ui.chooseMethod("Classes");
        VERIFY_CONTAINS(ui.banner(), "more than 2 classes");
        ui.click("Open card");
        ui.click("Remove");
        VERIFY_CONTAINS(ui.label("thresholds"), "Thresholds: ");
        ui.window().chainActions().openRecipe(toPath(m_scratch.path("recipe.json")));
        ui.settle();
        QVERIFY(ui.workbench().chain() == chain);
    }

    void tryAllHasTheLocalMethodsAndGrows() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/text.png");
        ui.click("Try all");
        auto& tile = ui.find<QToolButton>("Local Bernsen");
        const int width = tile.iconSize().width();
        QVERIFY(!tile.icon().isNull());
        tile.window()->resize(tile.window()->size() * 1.5);
        waitUntil([&] { return tile.iconSize().width() > width; });
        ui.click("Local mean");
        QCOMPARE_GT(ui.report().selection().number("offset"), 0);
        QVERIFY(ui.matchesHost());
    }
};

REGISTER_SUITE(ChainWindowTest);

} // namespace umatscope::test

#include "ChainWindowTest.moc"
