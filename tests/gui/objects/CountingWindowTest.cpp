#include "engine/ops/objects/Measures.h"
#include "gui/core/files/Files.h"
#include "gui/image/controls/MethodGallery.h"
#include "gui/image/view/ReferenceMenu.h"
#include "gui/objects/ObjectsPanel.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QClipboard>
#include <QGridLayout>
#include <QLineEdit>
#include <QTableView>
#include <QToolButton>

namespace umatscope::test {

class CountingWindowTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private slots:
    void theScoreFollowsTheSliderAndRanksTheMethods() {
        WindowDriver ui(m_scratch, recipeOf("--before blur:1 --thresh otsu --objects unused"));
        ui.open(":/samples/nuclei.png");
        chooseTruth(&ui.window(), ui.workbench());
        ui.addStep("Split objects", "Threshold");
        QVERIFY(ui.card("Objects").startsWith("75 found"));
        QCOMPARE(ui.report().score.value().objectF1, 1.0);
        ui.type("Tolerance", "50");
        QCOMPARE_LT(ui.report().score.value().objectF1, 0.7);
        ui.type("Tolerance", "0.5");

        auto* gallery = new MethodGallery(ui.workbench(), &ui.window());
        gallery->show();
        waitUntil([&] {
            return std::ranges::none_of(gallery->findChildren<QToolButton*>(),
                                        [](auto* tile) { return tile->text().contains("…"); });
        });
        const auto textAt = [grid = qobject_cast<QGridLayout*>(gallery->layout())](int place) {
            return qobject_cast<QToolButton*>(grid->itemAtPosition(place / 6, place % 6)->widget())->text();
        };
        VERIFY_CONTAINS(textAt(0), "F1 1.000");
        QVERIFY(!textAt(gallery->layout()->count() - 1).contains("F1 1.000"));
        gallery->close();
    }

    void theStartOfATitleFindsItsStep() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/nuclei.png");
        ui.addStep("obj", "Threshold");
        QVERIFY(ui.workbench().chain().measures());
    }

    void theViewFollowsWhatThereIsToSee() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/nuclei.png");
        ui.addStep("Objects", "Threshold");
        QCOMPARE(ui.workbench().viewer().mode(), ViewMode::Objects);
        ui.trigger("The truth…");
        ui.trigger("Diff");
        QCOMPARE(ui.workbench().viewer().mode(), ViewMode::Difference);
        ui.workbench().edit([](Recipe& recipe) { recipe.reference = {}; });
        QCOMPARE(ui.workbench().viewer().mode(), ViewMode::Result);
    }

    void aDrawnAreaLeavesTheBenchOut() {
        WindowDriver ui(m_scratch, recipeOf("--thresh otsu --after split:0.5 --objects unused"));
        ui.open(":/samples/dish.png");
        auto& pen = ui.find<QWidget>("Area pen");
        emit ui.workbench().areaWanted(Area::Kind::Ellipse);
        drag(pen, ui.view().positionOf({92, 28}).toPoint(), ui.view().positionOf({420, 356}).toPoint());
        ui.settle();
        QCOMPARE(ui.report().objects(), 60U);
        emit ui.workbench().areaWanted(Area::Kind::Polygon);
        ui.press({Qt::Key_Escape});
        QCOMPARE(ui.report().objects(), 60U);
        ui.press(QKeySequence("Ctrl+Z"));
        QVERIFY(!ui.workbench().document().within);
        emit ui.workbench().areaWanted(Area::Kind::Polygon);
        for (const QPoint corner : {QPoint(200, 100), {300, 100}, {300, 200}, {200, 100}})
            QTest::mouseClick(&pen, Qt::LeftButton, {}, ui.view().positionOf(corner).toPoint());
        ui.settle();
        QCOMPARE_LT(std::abs(512.0 * 384 - static_cast<double>(ui.report().noDataPixels) - 5000), 200);
        ui.open(":/samples/text.png");
        QCOMPARE(ui.workbench().document().within.kind(), Area::Kind::Polygon);
    }

    void theHandlesOfKeepMoveOnItsColumnsHistogram() {
        WindowDriver ui(m_scratch, recipeOf("--before blur:1 --thresh otsu --objects unused"));
        ui.open(":/samples/nuclei.png");
        const std::size_t all = ui.report().objects().value();
        ui.addStep("Keep", "Threshold");
        ui.choose("Column to keep by", "solidity");
        QCOMPARE(ui.report().objects(), all);
        auto& plot = ui.find<QWidget>("Bounds to keep");
        drag(plot, {7, 40}, {plot.width() / 2, 40});
        ui.settle();
        QCOMPARE_LT(ui.report().objects().value(), all);
        VERIFY_CONTAINS(ui.card("Keep"), "solidity 0.");
        QVERIFY(ui.find<QLineEdit>("Keep to").text().isEmpty());
    }

    void aPickInAChartShowsInTheTableAndLabelsAreSavedAndCopied() {
        WindowDriver ui(m_scratch,
                        recipeOf("--before blur:1 --thresh otsu --after split --objects unused --measure feret"));
        ui.open(":/samples/nuclei.png");
        ui.press({Qt::ALT | Qt::Key_8});
        ObjectList& objects = ui.workbench().objects();
        auto& histogram = ui.find<QWidget>("Histogram of the objects");
        waitUntil([&] {
            QTest::mouseClick(&histogram, Qt::LeftButton, {}, {histogram.width() - 1, 9});
            return objects.picked() != 0;
        });
        const std::vector<double> areas = objects.table()->column(areaColumn);
        QCOMPARE(areas[objects.picked() - 1], std::ranges::max(areas));
        QCOMPARE(ui.find<QTableView>("Objects").currentIndex().row(), objects.pickedRow());

        auto& size = ui.find<QLineEdit>("Pixel size");
        QTest::keyClicks(&size, "0.5 um");
        QTest::keyClick(&size, Qt::Key_Return);
        ui.settle();
        QCOMPARE(objects.headerData(12, Qt::Horizontal).toString(), "feret, µm");
        const QString labels = m_scratch.path("labels.tif");
        ui.window().files().save(Product::Labels, labels.toStdString(), false);
        waitUntil([&] { return !ui.window().files().saver().isSaving(); });
        QCOMPARE(finiteRange(readImage(labels).image).highest, 75.0);
        QCOMPARE(readImage(labels).metadata.pixelSize.value().width, 0.5);
        emit ui.window().findChild<ObjectsPanel*>()->copyWanted(Product::Overlay);
        waitUntil([] { return QApplication::clipboard()->image().size() == QSize(512, 384); });
    }
};

REGISTER_SUITE(CountingWindowTest);

} // namespace umatscope::test

#include "CountingWindowTest.moc"
