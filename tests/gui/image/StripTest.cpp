#include "gui/image/strip/StepCard.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QSlider>

namespace umatscope::test {

class StripTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

    static QString row(WindowDriver& ui) {
        QStringList names;
        for (const Step& step : ui.workbench().chain().row)
            names << qs(step.operation->name) + (step.isOn ? "" : " off");
        return names.join(", ");
    }

    static QStringList offered(const QWidget& offer) {
        const auto& list = findIn<QTreeWidget>(offer, "Steps to add");
        QStringList titles;
        for (int index = 0; index < list.topLevelItemCount(); ++index)
            titles << list.topLevelItem(index)->text(0);
        return titles;
    }

private slots:
    void aCardBringsItsControlsAndItsCall() {
        WindowDriver ui(m_scratch, recipeOf("--before blur:3 --after open:5"));
        ui.open(":/samples/coins.png");
        QVERIFY(ui.find<StepCard>("Threshold card").isChecked());
        for (const char* slider : {"Type", "Thresh", "Maxval", "Stride"})
            QVERIFY(ui.find<QSlider>(slider).isVisible());
        VERIFY_CONTAINS(ui.facts("Build options"), "THRESH_BINARY");
        ui.press(Qt::Key_Right);
        VERIFY_CONTAINS(ui.card("Threshold"), QRegularExpression("^binary at 101\nhit \\d"));
        QCOMPARE(ui.card("coins.png"), "384 × 303 u8");

        ui.click("Gaussian blur card");
        QCOMPARE(QApplication::focusWidget(), &ui.find<QSlider>("Sigma"));
        QVERIFY(!ui.find<QSlider>("Thresh").isVisible());
        QVERIFY(!ui.facts("Build options").contains("THRESH_BINARY"));
        VERIFY_SAME_PIXELS(ui.shownPixels(), asRgb(ui.picture()));
    }

    void aPlusOffersWhatFitsAndSearches() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/coins.png");
        ui.click("Add a step after coins.png");
        QStringList titles = offered(*QApplication::activePopupWidget());
        QVERIFY(titles.contains("Median") && !titles.contains("Open") && !titles.contains("Objects"));
        QApplication::activePopupWidget()->close();

        ui.window().activateWindow();
        ui.trigger("Add a step…");
        const QWidget& offer = *QApplication::activePopupWidget();
        titles = offered(offer);
        QVERIFY(!titles.contains("Median") && titles.contains("Open") && titles.contains("Objects"));
        auto& search = findIn<QLineEdit>(offer, "Search the steps");
        QTest::keyClicks(&search, "zzz\r");
        QCOMPARE(offered(offer), QStringList());
        search.setText("HOLES");
        QTest::keyClick(&search, Qt::Key_Return);
        ui.settle();
        QCOMPARE(row(ui), "threshold, fill-holes");
    }

    void aDraggedCardStaysOnItsSideOfTheThreshold() {
        WindowDriver ui(m_scratch, recipeOf("--before blur:3 --before median:3 --after open:5 --after close:3"));
        ui.open(":/samples/coins.png");
        const auto dragOnto = [&](const QString& title, const QString& other) {
            auto& card = ui.find<StepCard>(title + " card");
            const QPoint from = card.mapToGlobal(card.rect().center());
            const QPoint to = from + ui.find<StepCard>(other + " card").geometry().center() - card.geometry().center();
            for (const auto& [type, place] : {std::pair{QEvent::MouseButtonPress, from},
                                              {QEvent::MouseMove, to},
                                              {QEvent::MouseButtonRelease, to}}) {
                QMouseEvent event(type, card.mapFromGlobal(place), place, Qt::LeftButton, Qt::LeftButton, {});
                QApplication::sendEvent(&card, &event);
            }
            ui.settle();
        };
        dragOnto("Close", "Open");
        QCOMPARE(row(ui), "blur, median, threshold, close, open");
        dragOnto("Gaussian blur", "Open");
        QCOMPARE(row(ui), "median, blur, threshold, close, open");
        QVERIFY(ui.find<StepCard>("Gaussian blur card").isChecked());
    }

    void theKeyboardDoesAllOfIt() {
        WindowDriver ui(m_scratch, recipeOf("--after open:5 --after close:3"));
        ui.open(":/samples/coins.png");
        const auto after = [&](const QKeySequence& keys) {
            ui.press(keys);
            return row(ui);
        };
        QCOMPARE(after(Qt::Key_Delete), "threshold, open, close");
        ui.press(QKeySequence("Ctrl+Right"));
        QCOMPARE(after(QKeySequence("Ctrl+T")), "threshold, open off, close");
        QCOMPARE(after(QKeySequence("Ctrl+Shift+Right")), "threshold, close, open off");
        QCOMPARE(after(Qt::Key_Delete), "threshold, close");
        QCOMPARE(after(QKeySequence("Ctrl+Z")), "threshold, close, open off");
    }

    void eachThumbnailShowsItsOwnStep() {
        WindowDriver ui(m_scratch, recipeOf("--after invert"));
        ui.open(
            m_scratch.save("halves.png", makeImage(90, 90, Depth::U8, [](int x, int) { return x < 45 ? 60 : 160; })));
        const auto halves = [&](const QString& title) {
            const QImage picture = ui.find<StepCard>(title + " card").thumbnail();
            return picture.isNull() ? QList<int>() : QList{qGreen(picture.pixel(9, 9)), qGreen(picture.pixel(55, 9))};
        };
        waitUntil([&] { return !halves("Invert").isEmpty(); });
        QCOMPARE(halves("halves.png"), (QList{60, 160}));
        QCOMPARE(halves("Threshold"), (QList{0, 255}));
        QCOMPARE(halves("Invert"), (QList{255, 0}));
        ui.type("Thresh", "30");
        waitUntil([&] { return halves("Invert") == QList{0, 0}; });
        QCOMPARE(halves("Threshold"), (QList{255, 255}));
    }

    void theChainOutlastsACapture() {
        const Scratch scratch;
        WindowDriver ui(scratch, recipeOf("--after open:5"));
        ui.open(":/samples/coins.png");
        ui.trigger("Table of objects");
        ui.open(dataPath("stored/v1/launch.umscapture"));
        ui.trigger("Image");
        QVERIFY(!ui.find<QWidget>("Sheet").isVisible());
        ui.open(":/samples/coins.png");
        QCOMPARE(row(ui), "threshold, open, objects");
        QCOMPARE(ui.report().steps.size(), 3U);
    }

    void theMethodListIsShort() {
        WindowDriver ui(m_scratch);
        const QMenu& menu = *ui.find<QPushButton>("Method").menu();
        QCOMPARE_LE(std::ranges::count_if(menu.actions(), &QAction::isCheckable), 7);
        QCOMPARE_GT(std::ranges::count_if(menu.findChildren<QAction*>(), &QAction::isCheckable), 20);
    }

    void aSettingFromAnotherFileRaisesNoError_data() {
        QTest::addColumn<QString>("options");
        QTest::newRow("colour") << "--hsv 10,20,0,255,0,255";
        QTest::newRow("channel") << "--channel blue";
        QTest::newRow("classes") << "--classes 3";
        QTest::newRow("method") << "--thresh minimum";
        QTest::newRow("region") << "--thresh otsu --region 20,20,5,5";
    }

    void aSettingFromAnotherFileRaisesNoError() {
        QFETCH(QString, options);
        WindowDriver ui(m_scratch, recipeOf(options));
        ui.open(dataPath("forms/rgb8.png"));
        ui.open(m_scratch.save("flat.tif", makeImage(20, 20, Depth::F32, [](int, int) { return 0.5; })));
        QVERIFY2(!ui.workbench().runs().isStale(), qPrintable(ui.banner()));
        QCOMPARE(ui.picture().width(), 20);
    }
};

REGISTER_SUITE(StripTest);

} // namespace umatscope::test

#include "StripTest.moc"
