#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"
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
        ui.trigger("Kernel");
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

    void enterEndsTypingAndEscUndoesIt() {
        WindowDriver ui(m_scratch);
        ui.open(dataPath("forms/five-pages.tif"));
        const double thresh = ui.params().thresh;
        for (const char* name : {"Page", "Thresh value"}) {
            auto& field = ui.find<QWidget>(name);
            const QString before = field.property("text").toString();
            field.setFocus();
            ui.press(QKeySequence::SelectAll);
            QTest::keyClicks(&field, "4");
            ui.press(Qt::Key_Escape);
            QCOMPARE(field.property("text").toString(), before);
            QCOMPARE(focused(), "Thresh");
        }
        QCOMPARE(ui.workbench().recipe().page, 1);
        ui.find<QWidget>("Page").setFocus();
        ui.press(QKeySequence::SelectAll);
        QTest::keyClicks(QApplication::focusWidget(), "3");
        ui.press(Qt::Key_Return);
        QCOMPARE(ui.workbench().recipe().page, 3);
        QCOMPARE(ui.params().thresh, thresh);
        QCOMPARE(focused(), "Thresh");
    }

    void removingAStepDropsWhatIsBeingTypedInIt() {
        const Operation* blur = findOperation("blur");
        const Step second{blur, {{"sigma", 5.0}}};
        WindowDriver ui(m_scratch, {chainOf({}, {{blur}, second})});
        ui.open(":/samples/coins.png");
        for (const std::vector<Step>& left : {std::vector{second}, std::vector<Step>()}) {
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            ui.click(qs(blur->title) + " card");
            ui.find<QWidget>("Sigma value").setFocus();
            QTest::keyClicks(QApplication::focusWidget(), "4");
            ui.trigger("Remove step");
            QVERIFY(ui.workbench().chain().list(Stage::Prepare) == left);
        }
    }

    void aMethodHandsTheFocusToItsOwnSlider() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/text.png");
        QVERIFY((ui.find<QWidget>("Method").focusPolicy() & Qt::ClickFocus) == 0);
        ui.chooseMethod("Local mean");
        QCOMPARE(focused(), "Window");
        ui.chooseMethod("Manual");
        QCOMPARE(focused(), "Thresh");
    }
};

REGISTER_SUITE(FocusTest);

} // namespace umatscope::test

#include "FocusTest.moc"
