#include "gui/image/strip/StepCard.h"
#include "gui/look/Painting.h"
#include "gui/program/ProgramPanel.h"
#include "tests/support/Cli.h"
#include "tests/support/PaintedText.h"
#include "tests/support/Suite.h"
#include "tests/support/Videos.h"
#include "tests/support/WindowDriver.h"

#include <QAccessible>
#include <QMenuBar>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

namespace umatscope::test {

class LookTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

    static QString nameOf(QWidget* widget) {
        return QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
    }

    /// What scrolls, sticks out of its parent, has less room than it needs, or takes the focus without a name.
    static QStringList flawsOf(const QWidget& window, QSize size = {1280, 720}) {
        // A change of size climbs one layout with each round of events.
        for (int round = 0; round < 20; ++round)
            QCoreApplication::processEvents();
        QStringList flaws;
        if (window.size() != size)
            flaws << QString("the window has grown to %1 x %2").arg(window.width()).arg(window.height());
        for (QWidget* widget : window.findChildren<QWidget*>()) {
            if (!widget->isVisible() || widget->isWindow() || widget->size().isEmpty())
                continue;
            const QString name = QString(widget->metaObject()->className()) + ' ' + nameOf(widget);
            const auto* area = qobject_cast<QScrollArea*>(widget);
            const bool hasWords = widget->inherits("QPushButton") || widget->inherits("QCheckBox");
            if (area != nullptr && area->verticalScrollBar()->maximum() + area->horizontalScrollBar()->maximum() > 0)
                flaws << name + " scrolls";
            const bool isScrolled = qobject_cast<QScrollArea*>(widget->parentWidget()->parentWidget()) != nullptr;
            if (!isScrolled && !widget->parentWidget()->rect().contains(widget->geometry()))
                flaws << name + " sticks out";
            const bool hasRows = widget->inherits("umatscope::FactList") || widget->inherits("umatscope::TimeBar");
            if ((hasWords && widget->width() < widget->minimumSizeHint().width()) ||
                (hasRows && widget->height() < widget->sizeHint().height()))
                flaws << name + " is cut";
            if ((widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr &&
                nameOf(widget).isEmpty())
                flaws << name + " has no name";
        }
        return flaws;
    }

    /// As WCAG 2 defines it.
    static double contrastOf(const QColor& one, const QColor& other) {
        const auto luminance = [](const QColor& colour) {
            const auto linear = [](double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); };
            return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF());
        };
        const double ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
        return std::max(ratio, 1 / ratio);
    }

private slots:
    void everythingFits_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("cards");
        QTest::newRow("five cards") << "--before tophat:71 --after open:5 --objects unused"
                                    << "coins.png" << 5;
        QTest::newRow("twenty cards and a long name")
            << QString("--before blur:1 ").repeated(8) + QString("--after open:3 ").repeated(9) + "--objects unused"
            << QString("a long name ").repeated(19) + ".png" << 20;
    }

    void everythingFits() {
        QFETCH(QString, options);
        QFETCH(QString, name);
        QFETCH(int, cards);
        const Scratch scratch;
        WindowDriver ui(scratch, recipeOf(options));
        ui.open(scratch.write(name, contentOf(":/samples/coins.png")));
        const QList<StepCard*> strip = ui.window().findChildren<StepCard*>();
        QCOMPARE(std::ranges::count_if(strip, &QWidget::isVisible), cards);
        QCOMPARE_GE(ui.view().width() * ui.view().height(), 0.4 * 1280 * 720);

        QStringList flaws;
        const auto inspect = [&](const QString& place) {
            ui.settle();
            for (const QString& flaw : flawsOf(ui.window()))
                flaws << place + ": " + flaw;
        };
        ui.window().desk().program().openRecord(toPath(dataPath("stored/v1/frame.umssnapshot")));
        waitUntil([&] { return ui.window().desk().program().watch()->isComplete(); });
        for (const char* place : {"Program", "Race", "Tune", "Kernel", "History", "Cache", "Image"}) {
            ui.trigger(place);
            inspect(place);
        }
        for (StepCard* card : strip) {
            card->click();
            inspect(card->accessibleName());
        }
        QVERIFY2(flaws.isEmpty(), qPrintable(flaws.join('\n')));
    }

    void everyMethodFits() {
        WindowDriver ui(m_scratch);
        ui.open(dataPath("forms/rgb8.png"));
        ui.click("Launch settings");
        for (const char* method : {"Otsu", "Local mean", "Sauvola", "Two bounds", "Colour", "Classes", "Hysteresis"}) {
            ui.chooseMethod(method);
            QVERIFY2(flawsOf(ui.window()).isEmpty(), qPrintable(method + flawsOf(ui.window()).join('\n')));
        }
    }

    void anEditedKernelAndTheLargeFiguresFit() {
        WindowDriver ui(m_scratch, recipeOf("--kernel :/kernels/soft-threshold.cl"));
        ui.open(":/samples/coins.png");
        ui.trigger("Kernel");
        waitUntil([&] { return !ui.facts("Edited kernel").isEmpty(); });
        ui.settle();
        QCOMPARE(flawsOf(ui.window()), QStringList());
        QCOMPARE_GE(ui.view().height(), 230);

        // The letters follow the screen's height, and the tests' screen is too narrow for full screen.
        ui.trigger("Image");
        ui.window().desk().setFolds({.isPresenting = true});
        ui.window().resize(1280, ui.window().screen()->size().height());
        ui.settle();
        QCOMPARE(flawsOf(ui.window()).filter(QRegularExpression("^(?!the window has grown)")), QStringList());
    }

    void everythingFitsOnAScaledScreen() {
        for (const char* scale : {"QT_SCALE_FACTOR=1.25", "QT_SCALE_FACTOR=2"}) {
            const Finished run =
                runProgram(QApplication::applicationFilePath(), {"LookTest", "everythingFits"}, {scale});
            QVERIFY2(run.status == 0, qPrintable(run.out));
        }
    }

    /// That is what a screen of 960 x 540 leaves inside a window's frame.
    void aVideoAndItsObjectsFitTheSmallestScreen() {
        const QSize size(952, 500);
        const Scratch scratch;
        WindowDriver ui(scratch, recipeOf("--before blur:1 --after open:3 --objects unused"), size);
        ui.open(makeVideo(scratch, "clip.mkv"));
        ui.click("Objects card");
        QStringList flaws;
        for (const char* place : {"Image", "Kernel", "Tune", "Race", "Program", "Image", "History", "Cache"}) {
            ui.trigger(place);
            // The panels may scroll here.
            for (const QString& flaw : flawsOf(ui.window(), size).filter(QRegularExpression("(?<! scrolls)$")))
                flaws << place + (": " + flaw);
        }

        QVERIFY2(flaws.isEmpty(), qPrintable(flaws.join('\n')));
    }

    void theWindowOpensWithinItsScreen() {
        const Scratch scratch;
        MainWindow window({}, scratch.storage(), scratch.path("settings.json"));
        window.showOnScreen();
        QVERIFY(QTest::qWaitForWindowExposed(&window));
        const QSize room = window.screen()->size().expandedTo({960, 540});
        QCOMPARE(window.size().boundedTo(room), window.size());
    }

    void theWindowFitsFullHdAtTwiceTheScale() {
        const QString screens = m_scratch.write(
            "screens.json", R"({"screens": [{"name": "a", "x": 0, "y": 0, "width": 1920, "height": 1080}]})");
        const Finished run =
            runProgram(QApplication::applicationFilePath(), {"LookTest", "theWindowOpensWithinItsScreen"},
                       {"QT_SCALE_FACTOR=2", "UMATSCOPE_TEST_PLATFORM=offscreen:configfile=" + screens});
        QVERIFY2(run.status == 0, qPrintable(run.out));
    }

    void noTitleOrReasonIsShortened() {
        WindowDriver ui(m_scratch, recipeOf("--before blur:1.5 --thresh isodata --after fill-holes --objects unused"));
        ui.open(":/samples/coins.png");
        QStringList shortened;
        for (StepCard* card : ui.window().findChildren<StepCard*>()) {
            if (!card->isVisible())
                continue;
            card->click();
            ui.settle();
            const QStringList painted = paintedText(ui.window());
            QVERIFY(painted.contains("Side by side"));
            shortened << painted.filter(QChar(0x2026));
        }
        // A button's dots say that it opens a dialog.
        for (const QAbstractButton* button : ui.window().findChildren<QAbstractButton*>())
            shortened.removeAll(button->text().remove('&'));
        QVERIFY2(shortened.isEmpty(), qPrintable(shortened.join('\n')));
    }

    void everyControlShowsItsFocus() {
        const Scratch scratch;
        WindowDriver ui(scratch, recipeOf("--objects unused"));
        ui.open(makeVideo(scratch, "clip.mkv"));
        QSet<QWidget*> seen;
        QStringList unmarked;
        for (const char* place : {"Image", "Cache", "History", "Kernel", "Tune", "Program"}) {
            ui.trigger(place);
            for (QWidget* control : ui.window().findChildren<QWidget*>()) {
                if (!control->isVisible() || !control->isEnabled() || (control->focusPolicy() & Qt::TabFocus) == 0 ||
                    control->focusProxy() != nullptr || seen.contains(control))
                    continue;
                seen << control;
                control->clearFocus();
                const QImage plain = control->grab().toImage();
                ui.window().setAttribute(Qt::WA_KeyboardFocusChange);
                control->setFocus(Qt::TabFocusReason);
                if (control->grab().toImage() == plain)
                    unmarked << QString(control->metaObject()->className()) + ' ' + nameOf(control);
            }
        }
        QCOMPARE_GT(seen.size(), 30);
        QVERIFY2(unmarked.isEmpty(), qPrintable(unmarked.join('\n')));
    }

    void altAndADigitChooseTheWorkspacesFromLeftToRight() {
        WindowDriver ui(m_scratch);
        ui.open(defaultSample);
        for (const int digit : {5, 4, 3, 2, 1}) {
            ui.press(QKeySequence(QString("Alt+%1").arg(digit)));
            QCOMPARE(static_cast<int>(ui.window().desk().workspace()), digit - 1);
        }
    }

    void arrowsAndEnterChooseAMethod() {
        WindowDriver ui(m_scratch, recipeOf("--thresh otsu"));
        ui.open(":/samples/coins.png");
        ui.click("Try all");
        QWidget* gallery = ui.find<QToolButton>("Otsu").window();
        QCOMPARE(gallery->focusWidget()->accessibleName(), "Otsu");
        QTest::keyClick(gallery->focusWidget(), Qt::Key_Right);
        const QString next = gallery->focusWidget()->accessibleName();
        QVERIFY(next != "Otsu");
        QTest::keyClick(gallery->focusWidget(), Qt::Key_Return);
        ui.settle();
        VERIFY_CONTAINS(ui.find<QWidget>("Method").accessibleDescription(), next);
    }

    void textStandsOutInBothThemes() {
        for (const Theme theme : {Theme::Light, Theme::Dark}) {
            applyTheme(theme);
            const QPalette palette = QApplication::palette();
            QList<QColor> inks{palette.windowText().color(), quietText(palette)};
            for (const Tone tone : {Tone::Memory, Tone::Disk, Tone::Compiled, Tone::Failed})
                inks << colourOf(tone, palette);
            for (const QColor& paper :
                 {colourOf(Surface::Canvas, palette), colourOf(Surface::Panel, palette),
                  colourOf(Surface::Raised, palette), colourOf(Surface::Selected, palette), palette.base().color()}) {
                for (const QColor& ink : inks)
                    QVERIFY2(contrastOf(ink, paper) >= 4.5, qPrintable(ink.name() + " on " + paper.name()));
            }
            QCOMPARE_GE(contrastOf(palette.highlightedText().color(), palette.highlight().color()), 4.5);
        }
    }

    void digitsKeepTheirPlaces() {
        QImage canvas(200, 30, QImage::Format_RGB32);
        QPainter painter(&canvas);
        painter.setFont(fontOf(TypeSize::Body));
        QCOMPARE(drawFigures(painter, canvas.rect(), "111 µs"), drawFigures(painter, canvas.rect(), "408 µs"));
    }

    void noTwoEntriesOfAMenuShareALetter() {
        WindowDriver ui(m_scratch);
        QStringList clashes;
        for (const QMenu* menu : ui.window().findChildren<QMenu*>()) {
            QList<QKeySequence> taken;
            for (const QAction* action : menu->actions()) {
                const QKeySequence letter = QKeySequence::mnemonic(action->text());
                if (!letter.isEmpty() && taken.contains(letter))
                    clashes << action->text();
                taken << letter;
            }
        }
        QVERIFY2(clashes.isEmpty(), qPrintable(clashes.join(", ")));
    }

    void everyStartIsSideBySideAndOnlyTheFirstHasAHint() {
        const Scratch scratch;
        for (const bool isFirst : {true, false}) {
            WindowDriver ui(scratch);
            ui.window().start({});
            ui.settle();
            QCOMPARE_LT(QApplication::palette().window().color().lightness(), 64);
            QCOMPARE(ui.workbench().viewer().mode(), ViewMode::SideBySide);
            QCOMPARE(ui.view().hint().contains("Drag Thresh"), isFirst);
            ui.type("Stride", "2");
            QCOMPARE(ui.view().hint(), "");
            ui.window().close();
        }
    }

    void theSettingsOfVersion02OpenTheirTab() {
        const Scratch scratch;
        scratch.write("settings.json", contentOf(dataPath("stored/v1/settings.json")));
        QVERIFY(WindowDriver(scratch).find<QWidget>("Programs").isVisible());
        for (const auto& [entry, workspace] : {std::pair{R"("open_tab": "Tuner")", Workspace::Tune},
                                               {R"("open_tab": "Objects")", Workspace::Image},
                                               {R"("editor_beside_picture": true)", Workspace::Kernel}}) {
            scratch.write("settings.json", QByteArray(R"({"format": 1, )") + entry + '}');
            QCOMPARE(WindowDriver(scratch).window().desk().workspace(), workspace);
        }
    }

    void aColdStartShowsTheSlidersWhereverTheLastWindowEnded() {
        const Scratch scratch;
        scratch.write("settings.json", R"({"format": 1, "open_tab": "Race"})");
        WindowDriver ui(scratch);
        QCOMPARE(ui.window().desk().workspace(), Workspace::Race);
        ui.window().beginDemo();
        QCOMPARE(ui.window().desk().workspace(), Workspace::Image);
    }

    void theProgramWorkspaceTakesTheSharedKeys() {
        WindowDriver ui(m_scratch);
        ui.open(defaultSample);
        ui.open(dataPath("stored/v1/record.jsonl"));
        const std::size_t runs = ui.window().models().history.entries().size();
        ui.press(QKeySequence("Alt+8"));
        QVERIFY(findIn<QWidget>(ui.window().desk().program(), "Calls").isVisible());
        ui.press(QKeySequence("Ctrl+Return"));
        QCOMPARE(ui.window().models().history.entries().size(), runs);
        ui.press(QKeySequence("Alt+1"));
        ui.press(QKeySequence("Ctrl+R"));
        QCOMPARE(ui.window().models().history.entries().size(), runs + 1);
    }
};

REGISTER_SUITE(LookTest);

} // namespace umatscope::test

#include "LookTest.moc"
