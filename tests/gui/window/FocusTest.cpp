#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QtWidgets>

namespace umatscope::test {

class FocusTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

    static QString focused() { return QApplication::focusWidget()->accessibleName(); }

private slots:
    void aClickOnThePictureEndsTyping() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/coins.png");
        QTest::mouseClick(&ui.view(), Qt::LeftButton);
        QCOMPARE(focused(), "Thresh");
        ui.trigger("Kernel tab");
        for (const char* field : {"Kernel source", "Thresh value", "Type value"}) {
            ui.find<QWidget>(field).setFocus();
            QTest::mouseClick(&ui.view(), Qt::LeftButton);
            QCOMPARE(focused(), "Image");
        }
    }

    void enterReturnsToTheSliderUnlessTheValueIsRefused() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/coins.png");
        ui.find<QWidget>("Type value").setFocus();
        ui.type("Type", "tozero");
        QCOMPARE(focused(), "Type");
        ui.find<QWidget>("Thresh value").setFocus();
        ui.type("Thresh", "abc");
        QTest::keyClicks(QApplication::focusWidget(), "30");
        ui.press(Qt::Key_Return);
        QCOMPARE(ui.params().thresh, 30);
        QCOMPARE(focused(), "Thresh");
    }

    void aMethodHandsTheFocusToItsOwnSlider() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/text.png");
        QVERIFY((ui.find<QComboBox>("Method").focusPolicy() & Qt::ClickFocus) == 0);
        ui.choose("Method", "Local mean");
        QCOMPARE(focused(), "Window");
        ui.choose("Method", "Manual");
        QCOMPARE(focused(), "Thresh");
    }
};

REGISTER_SUITE(FocusTest);

} // namespace umatscope::test

#include "FocusTest.moc"
