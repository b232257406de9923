#include "engine/ops/frame/Scene.h"
#include "gui/core/Format.h"
#include "gui/image/controls/HistogramPlot.h"
#include "gui/image/files/FolderDialog.h"
#include "gui/image/view/ContrastPanel.h"
#include "gui/objects/ObjectsPanel.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/TiffMaker.h"
#include "tests/support/WindowDriver.h"
#include <QTest>
#include <QtWidgets>

namespace umatscope::test {

class FilesWindowTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    static void finishBatch(WindowDriver& ui) {
        waitUntil([&] { return ui.window().findChild<QProgressDialog*>() == nullptr; });
    }

private slots:
    void aHyperstackHasChannelsSlicesAndPlay() {
        WindowDriver ui(m_scratch, recipeOf("--thresh otsu"));
        ui.open(dataPath("work/channels.ome.tif"));
        QCOMPARE(ui.find<QComboBox>("Channel").currentText(), "DAPI");
        ui.choose("Channel", "Cy5");
        ui.find<QSlider>("Slice").setValue(2);
        ui.settle();
        QCOMPARE(ui.params().thresh, 648);
        QCOMPARE(ui.workbench().document().resultName(), "channels.ome-Cy5-page3-threshold.tif");
        QVERIFY(!ui.find<QSlider>("Time").isVisible());
        ui.click("Play");
        waitUntil([&] { return ui.workbench().document().page == 1; });
        ui.click("Play");

        ui.window().files().startBatch({.input = ui.workbench().document().path,
                                        .output = toPath(m_scratch.path("all.tif")),
                                        .bits = SavedBits::Eight});
        finishBatch(ui);
        QCOMPARE(readImage(m_scratch.path("all.tif")).pages, 4);
        ui.open(dataPath("work/scan.png"));
        VERIFY_CONTAINS(ui.banner(), "no channel Cy5");
        ui.workbench().edit([](Recipe& recipe) { recipe.channel = Channel::All; });
        ui.settle();
        QVERIFY(!ui.banner().contains("Cy5"));
    }

    void theObjectsTabHasTheCalibratedAreaWhereThereIsOne() {
        WindowDriver ui(m_scratch, recipeOf("--thresh otsu"));
        ui.open(dataPath("work/sparse.tif"));
        ui.trigger("Table of objects");
        const ObjectList& objects = ui.workbench().objects();
        const int last = objects.columnCount() - 1;
        QCOMPARE(objects.headerData(last, Qt::Horizontal).toString(), "area, m²");
        QCOMPARE(objects.index(0, last).data().toDouble(), 900 * objects.index(0, 1).data().toDouble());
        ui.find<QTableView>("Objects").sortByColumn(last, Qt::DescendingOrder);
        ui.open(dataPath("work/scan.png"));
        waitUntil([&] { return !objects.isSorting(); });
        QCOMPARE(objects.columnCount(), last);
    }

    void aHotPixelDarkensNeitherPictureNorHistogram() {
        WindowDriver ui(m_scratch);
        ui.open(dataPath("work/hot-pixel.tif"));
        const auto lightShare = [&] {
            const QList<double> levels = samplesOf(ui.shownPixels());
            return static_cast<double>(std::ranges::count_if(levels, [](double level) { return level > 30; })) /
                   static_cast<double>(levels.size());
        };
        QVERIFY(lightShare() > 0.05);
        ui.trigger("Original");
        QVERIFY(lightShare() > 0.3);
        auto& plot = ui.find<HistogramPlot>("Histogram");
        waitUntil([&] { return ui.workbench().zoom().histogram()->histogram.range.highest < 1000; });
        QVERIFY(std::ranges::count(plot.heights(), 0) < std::ssize(plot.heights()) * 3 / 4);

        const Range before = ui.workbench().zoom().narrowed(ui.workbench().stepInput()).range;
        emit plot.zoomed(before.lowest, 0.5);
        ui.find<QSlider>("Thresh").triggerAction(QSlider::SliderToMaximum);
        ui.settle();
        QVERIFY(std::abs(ui.params().thresh - std::midpoint(before.lowest, before.highest)) < 1);

        ui.workbench().viewer().setContrast(ui.workbench().document().source.range);
        ui.settle();
        QVERIFY(lightShare() < 0.05);
    }

    void noDataHasItsColourAndItsInfo() {
        WindowDriver ui(m_scratch);
        ui.open(dataPath("work/sparse.tif"));
        QCOMPARE(ui.shownPixels().at(70, 30, 2), noDataColour & 0xffU);
        ui.trigger("Image info…");
        VERIFY_CONTAINS(ui.facts("Image facts"), "Pixel size 30 m");
        VERIFY_CONTAINS(ui.facts("Image facts"), "No-data -9999: 1024 pixels");
        QTest::keyClicks(&ui.find<QLineEdit>("No-data value"), "none");
        QTest::keyClick(&ui.find<QLineEdit>("No-data value"), Qt::Key_Return);
        ui.settle();
        QCOMPARE(ui.workbench().document().source.range.lowest, -9999);

        auto& value = ui.find<QLineEdit>("No-data value");
        value.selectAll();
        QTest::keyClicks(&value, "-9999");
        QFocusEvent leaving(QEvent::FocusOut, Qt::TabFocusReason);
        QCoreApplication::sendEvent(&value, &leaving);
        ui.settle();
        QCOMPARE(ui.report().noDataPixels, 1024);
    }

    void aLateResultForAnotherNoDataValueIsNotShown() {
        WindowDriver ui(m_scratch, recipeOf("--nodata none"));
        ui.open(dataPath("work/sparse.tif"));
        const Request withoutNoData = ui.workbench().request();
        ui.workbench().edit([](Recipe& recipe) { recipe.noData = {}; });
        ui.settle();
        ui.workbench().runs().start(withoutNoData, ui.workbench().viewer().wanted());
        ui.settle();
        QCOMPARE(ui.report().noDataPixels, 1024);
        QCOMPARE(ui.shownPixels().at(70, 30, 2), noDataColour & 0xffU);
    }

    void aFoldersNoticesReachTheWindow() {
        QDir(m_scratch.path()).mkdir("inks");
        m_scratch.write("inks/clear.png", contentOf(dataPath("work/black-on-clear.png")));
        WindowDriver ui(m_scratch);
        ui.open(m_scratch.path("inks/clear.png"));
        FolderDialog dialog(ui.workbench().recipe(), ui.workbench().document(), {}, &ui.window());
        dialog.accept();
        ui.window().files().startBatch(dialog.order());
        finishBatch(ui);
        VERIFY_CONTAINS(ui.banner(), "notices for 1 result. The first is for clear.png: ");
    }

    void aCancelledFolderCountsAndListsOnlyWhatWasSaved() {
        QDir(m_scratch.path()).mkpath("stacks/results");
        for (const auto& [name, pages] : {std::pair{"1.tif", 2}, {"2.tif", 20'000}, {"3.tif", 2}}) {
            writeTestTiff(
                m_scratch.path(QString("stacks/") + name),
                QList<TiffPage>(pages, {.width = 2, .height = 2, .stored = [](int x, int, int) { return x; }}));
            m_scratch.write(QString("stacks/results/") + name, oldTable);
        }
        const QString objects = m_scratch.write("stacks/results/objects.csv", oldTable);
        WindowDriver ui(m_scratch);
        ui.window().files().startBatch({.input = toPath(m_scratch.path("stacks")),
                                        .output = toPath(m_scratch.path("stacks/results")),
                                        .replaces = true});
        auto* progress = ui.window().findChild<QProgressDialog*>();
        const auto* job = progress->findChild<BatchJob*>();
        QString summary;
        connect(job, &BatchJob::ended, this,
                [&](const QString& text, const QString& problems) { summary = text + problems; });
        waitUntil([&] { return progress->labelText().contains("2.tif, page"); });
        progress->findChild<QPushButton*>()->click();
        finishBatch(ui);
        QCOMPARE(summary, "Cancelled, and saved 1 of 3 images into " + m_scratch.path("stacks/results"));
        const QString table = contentOf(m_scratch.path("stacks/results/values.csv"));
        QVERIFY2(table.count("\r\n") == 3 && !table.contains("2.tif"), qPrintable(table));
        QCOMPARE(contentOf(m_scratch.path("stacks/results/2.tif")), oldTable);
        QVERIFY(!QFile::exists(objects));
    }

    void theObjectsOfAllPagesCanBeExported() {
        WindowDriver ui(m_scratch, recipeOf("--thresh otsu"));
        ui.open(dataPath("work/book.tif"));
        ui.trigger("Table of objects");
        const QString image = m_scratch.write("picture.png", contentOf(dataPath("work/scan.png")));
        auto* panel = ui.window().findChild<ObjectsPanel*>();
        for (const QString& path : {image, m_scratch.path("all.csv")}) {
            emit panel->allPagesWanted(toPath(path));
            finishBatch(ui);
        }
        VERIFY_CONTAINS(ui.banner(), "ill not overwrite the image");
        for (const QString page : {"1", "2", "3"})
            VERIFY_CONTAINS(QString(contentOf(m_scratch.path("all.csv"))), "book.tif\"," + page + ",1,");
    }

    void aFolderGetsResultsAndATableButAsksBeforeReplacing() {
        QDir(m_scratch.path()).mkdir("scans");
        m_scratch.write("scans/=a.png", contentOf(dataPath("work/scan.png")));
        m_scratch.write("scans/b.tif", contentOf(dataPath("work/book.tif")));
        m_scratch.write("scans/c.png", "no image");
        WindowDriver ui(m_scratch, recipeOf("--thresh otsu"));
        ui.open(m_scratch.path("scans/b.tif"));
        FolderDialog dialog(ui.workbench().recipe(), ui.workbench().document(), SavedBits::One, &ui.window());
        QCOMPARE(findIn<QComboBox>(dialog, "Bits to save").currentText(), "1 bit");
        dialog.accept();
        ui.window().files().startBatch(dialog.order());
        finishBatch(ui);
        VERIFY_CONTAINS(ui.banner(), "Saved 2 of 3 images");
        QCOMPARE(readImage(m_scratch.path("scans/results/b.tif")).pages, 3);
        const QStringList table =
            QString(contentOf(m_scratch.path("scans/results/values.csv"))).split("\r\n", Qt::SkipEmptyParts);
        QCOMPARE(table.size(), 6);
        VERIFY_CONTAINS(table[4], R"("otsu","binary",72,)");
        VERIFY_CONTAINS(table[5], "not an image");

        dialog.setResult(QDialog::Rejected);
        QString question;
        QTimer::singleShot(0, &dialog, [&] {
            question = dialog.findChild<QMessageBox*>()->text();
            dialog.findChild<QMessageBox*>()->reject();
        });
        dialog.accept();
        VERIFY_CONTAINS(question, "3 files");
        QCOMPARE(dialog.result(), QDialog::Rejected);
    }
};

REGISTER_SUITE(FilesWindowTest);

} // namespace umatscope::test

#include "FilesWindowTest.moc"
