#include "gui/image/controls/Methods.h"
#include "gui/race/RacePanel.h"
#include "tests/support/MemoryProbe.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QtWidgets>

namespace umatscope::test {

class SoakTest : public QObject {
    Q_OBJECT

private slots:
    void thousandsOfActionsLeaveMemoryFlatAndThePictureRight() {
        const Scratch scratch;
        const QStringList files{defaultSample, scratch.save("wide.pgm", randomImage({1500, 900})),
                                dataPath("forms/rgb8.png"), dataPath("forms/five-pages.tif"),
                                dataPath("forms/cut-rgb8.png")};
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        Dice dice(2024);
        const auto key = [&](const char* slider, Qt::Key one, Qt::Key other) {
            QTest::keyClick(&ui.find<QSlider>(slider), dice.between(0, 1) == 0 ? one : other);
        };
        const auto shortcut = [&](const QStringList& keys) {
            QTest::keySequence(&ui.find<QSlider>("Thresh"),
                               keys.at(dice.between(0, static_cast<int>(keys.size()) - 1)));
        };
        const auto pick = [&](const char* name) {
            auto& box = ui.find<QComboBox>(name);
            emit box.activated(dice.between(0, box.count() - 1));
        };
        const QStringList wholeFiles{dataPath("work/channels.ome.tif"), dataPath("work/sparse.tif"),
                                     dataPath("work/hot-pixel.tif"), dataPath("work/four-bands.tif")};
        const auto point = [&] {
            return QPoint(dice.between(0, ui.view().width()), dice.between(0, ui.view().height()));
        };
        const std::vector<std::function<void()>> actions{
            [&] { key("Thresh", Qt::Key_Left, Qt::Key_Right); },
            [&] { key("Thresh", Qt::Key_PageUp, Qt::Key_PageDown); },
            [&] { key("Maxval", Qt::Key_PageUp, Qt::Key_PageDown); },
            [&] { key("Type", Qt::Key_Left, Qt::Key_Right); },
            [&] { ui.workbench().set("stride", 1.0 * dice.between(1, 2)); },
            [&] { ui.window().open((files + wholeFiles).at(dice.between(0, 8)).toStdString()); },
            [&] {
                shortcut({"F7", "F8", "F9", "F11", "6", "7", "Alt+8", "Alt+4", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+."});
            },
            [&] { ui.workbench().edit([&](Recipe& recipe) { recipe.asOpenCv = dice.between(0, 5) == 0; }); },
            [&] { ui.workbench().edit([&](Recipe& recipe) { recipe.noData.followsFile = dice.between(0, 3) > 0; }); },
            [&] {
                ui.workbench().edit([&](Recipe& recipe) {
                    recipe.chain.remove(Stage::Clean);
                    recipe.add({findOperation("open"), {{"size", dice.between(0, 1) == 0 ? 3.0 : 5.0}}});
                });
            },
            [&] {
                ui.workbench().edit([](Recipe& recipe) {
                    recipe.chain.remove(Stage::Clean);
                    recipe.setMeasuring(false);
                });
            },
            [&] { ui.find<QSlider>("Slice").setValue(dice.between(0, 3)); },
            [&] {
                ui.workbench().viewer().setContrast(Range{dice.real(0, 100), dice.real(100, 4000)});
            },
            [&] {
                ui.workbench().zoom().zoom(ui.workbench().stepInput(), ui.workbench().stepInput().range.lowest,
                                           dice.real(0.5, 2));
            },
            [&] {
                if (dice.between(0, 19) == 0)
                    ui.window().findChild<RacePanel*>()->findChild<QPushButton*>()->click();
            },
            [&] {
                shortcut({"1", "2", "3", "4", "5", "+", "-", "F", "A", "Esc"});
            },
            [&] {
                shortcut({"Alt+1", "Alt+6", "Alt+7", "Alt+3", "Alt+2", "Ctrl+PgDown", "Ctrl+PgUp", "F5", "Ctrl+R"});
            },
            [&] {
                shortcut({"Ctrl+Left", "Ctrl+Right", "Ctrl+T", "Delete", "Ctrl+Shift+Left", "S"});
            },
            [&] { pick(dice.between(0, 3) == 0 ? "Device" : "Channel"); },
            [&] { applyMethod(ui.workbench(), allMethods().at(dice.between(1, 6))); },
            [&] {
                if (dice.between(0, 3) == 0)
                    ui.view().startMarking();
                drag(ui.view(), point(), point());
            },
        };

        std::optional<MemoryProbe> sinceWarm;
        int warmStep = 6000;
        CacheCounts known;
        for (int step = 1; step <= warmStep + 4000; ++step) {
            QVERIFY2(step <= 40'000, "New programs are still being compiled.");
            actions.at(dice.between(0, static_cast<int>(actions.size()) - 1))();
            // Most actions arrive while the last one is still at work.
            if (step % 3 == 0)
                ui.settle();
            else
                QCoreApplication::processEvents();
            if (step % 500 == 0) {
                ui.workbench().edit([](Recipe& recipe) {
                    recipe.chain.remove(Stage::Clean);
                    recipe.setMeasuring(false);
                });
                ui.open(defaultSample);
                QVERIFY2(ui.matchesHost(), qPrintable(QString::number(step) + ui.banner()));
                // The driver keeps some megabytes for each program, so the measured actions must compile none.
                if (std::exchange(known, ui.report().counts).compiles != ui.report().counts.compiles)
                    warmStep = std::max(warmStep, step);
            }
            // By now the history is full.
            if (step == warmStep)
                sinceWarm.emplace();
        }
        const double growth = sinceWarm.value().currentBytes() / (1 << 20);
        qInfo("Memory grew by %.1f MiB over the last 4000 actions.", growth);
#ifndef UMATSCOPE_SANITIZED
        QCOMPARE_LT(growth, 16);
#endif
    }
};

REGISTER_SUITE(SoakTest);

} // namespace umatscope::test

#include "SoakTest.moc"
