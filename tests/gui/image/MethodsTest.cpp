#include "gui/image/controls/MethodGallery.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QtWidgets>

namespace umatscope::test {

class MethodsTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

private slots:
    void aMethodFollowsTheImageUntilTheSliderMoves() {
        WindowDriver ui(m_scratch);
        const auto& slider = ui.find<QSlider>("Thresh");
        ui.open(":/samples/camera.png");
        ui.chooseMethod("Otsu");
        QCOMPARE(slider.value(), 102);
        ui.open(":/samples/coins.png");
        QCOMPARE(slider.value(), 107);
        ui.press(Qt::Key_Right);
        QCOMPARE(ui.find<QWidget>("Method").accessibleDescription(), "Manual thresh");
        ui.open(":/samples/cell.png");
        QCOMPARE(ui.params().thresh, 108);
    }

    void tryAllShowsEachValueAndAppliesOne() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/coins.png");
        ui.click("Try all");
        waitUntil([&] { return ui.find<QToolButton>("Minimum").text() == "Minimum: 143"; });
        QVERIFY(!ui.find<QToolButton>("Li").icon().isNull());
        ui.click("Li");
        QCOMPARE(ui.params().thresh, 94);
    }

    void tryAllFitsRToDataThatDoesNotFillItsDepth() {
        WindowDriver ui(m_scratch);
        ui.open(m_scratch.save("dim.png", makeImage(60, 60, Depth::U16, [](int x, int y) { return x * y % 236; })));
        for (const char* method : {"Local mean", "Local Phansalkar"}) {
            ui.click("Try all");
            ui.click(method);
            QCOMPARE(ui.banner(), "");
            ui.trigger("Copy as command");
            QCOMPARE(QApplication::clipboard()->text().contains("--r 127.5"), method == QString("Local Phansalkar"));
            QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        }
    }

    void typingAfterAClickReplacesTheNumber() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/coins.png");
        auto& field = ui.find<QLineEdit>("Thresh value");
        QTest::mouseClick(ui.window().windowHandle(), Qt::LeftButton, {},
                          field.mapTo(&ui.window(), field.rect().center()));
        ui.press(Qt::Key_2);
        ui.press(Qt::Key_0);
        ui.press(Qt::Key_Return);
        QCOMPARE(ui.params().thresh, 20);
    }

    void aDraggedRegionLimitsTheMethod() {
        WindowDriver ui(m_scratch, {chainOf({{"method", "otsu"}})});
        ui.open(m_scratch.save("framed.png", makeImage(100, 100, Depth::U8, [](int x, int y) {
                                   return y < 30 || y > 60 ? 255 : x < 50 ? 140 : 155;
                               })));
        ui.click("Region");
        drag(ui.view(), ui.view().positionOf({70, 55}).toPoint(), ui.view().positionOf({20, 35}).toPoint());
        ui.settle();
        QCOMPARE(ui.report().selection().find<Rect>("region"), (Rect{20, 35, 51, 21}));
        QCOMPARE(ui.params().thresh, 140);
        waitUntil([&] { return ui.label("share") == "84.5 % selected"; });
        ui.click("Clear region");
        QCOMPARE(ui.params().thresh, 155);
    }

    void aRegionStaysOnlyOnAnImageOfTheSameSize() {
        const Rect region{2, 3, 10, 10};
        WindowDriver ui(m_scratch, {chainOf({{"method", "otsu"}, {"region", region}})});
        ui.open(m_scratch.save("first.png", randomImage({40, 30})));
        ui.open(m_scratch.save("second.png", randomImage({40, 30}, 2)));
        QCOMPARE(ui.report().selection().find<Rect>("region"), region);
        ui.open(":/samples/coins.png");
        QCOMPARE(ui.params().thresh, 107);
        VERIFY_CONTAINS(ui.window().statusBar()->currentMessage(), "region is cleared");
    }

    void aLongThreshIsShownRoundedAndUsedWhole() {
        WindowDriver ui(m_scratch);
        ui.open(m_scratch.save("floats.tif", randomImage({20, 20, 1, Depth::F64})));
        ui.type("Thresh", "1.23456789012e-5");
        QCOMPARE(ui.find<QLineEdit>("Thresh value").text(), "≈1.2346e-05");
        QCOMPARE(ui.params().thresh, 1.23456789012e-5);
    }

    void localMethodsShowOnlyTheirOwnControls() {
        WindowDriver ui(m_scratch, {chainOf({{"type", "trunc"}})});
        const auto visible = [&] {
            QStringList names{"Thresh", "Stride", "Window", "Offset", "k"};
            names.removeIf([&](const QString& name) { return !ui.find<QSlider>(name).isVisible(); });
            return names.join(' ');
        };
        ui.open(":/samples/text.png");
        QCOMPARE(visible(), "Thresh Stride");
        ui.chooseMethod("Local mean");
        QCOMPARE(visible(), "Window Offset");
        VERIFY_CONTAINS(ui.window().statusBar()->currentMessage(), "Type is now BINARY");
        QCOMPARE(ui.find<QSlider>("Type").maximum(), 1);
        ui.type("Offset", "7");
        ui.type("Window", "31");
        QCOMPARE(ui.label("verdict"), "Memory hit");
        QCOMPARE(ui.reason(), "only the window changed");
        QVERIFY(ui.matchesHost());
        ui.type("Window", "30");
        VERIFY_CONTAINS(ui.banner(), "odd number");

        ui.chooseMethod("Sauvola");
        QCOMPARE(visible(), "Window k");
        QCOMPARE(ui.reason(), "LOCAL_MEAN → LOCAL_SAUVOLA");
        QVERIFY(ui.matchesHost());
        ui.chooseMethod("Manual");
        QCOMPARE(visible(), "Thresh Stride");
    }
};

REGISTER_SUITE(MethodsTest);

} // namespace umatscope::test

#include "MethodsTest.moc"
