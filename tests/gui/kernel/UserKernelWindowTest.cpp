#include "gui/core/Format.h"
#include "gui/kernel/CodeEditor.h"
#include "gui/program/ProgramPanel.h"
#include "gui/tune/HeatMap.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"
#include "tests/support/WindowDriver.h"

#include <QtWidgets>

namespace umatscope::test {

class UserKernelWindowTest : public QObject {
    Q_OBJECT

    const Image m_image = randomImage({100, 70});
    const Scratch m_files;
    const QString m_file = m_files.save("noise.png", m_image);

    static void edit(WindowDriver& ui, const QString& from, const QString& to) {
        auto& editor = ui.find<CodeEditor>("Kernel source");
        editor.replaceText(editor.toPlainText().replace(from, to));
        ui.press(QKeySequence("Ctrl+Return"));
    }

    static QString verdict(WindowDriver& ui) { return ui.label("verdict") + ": " + ui.reason(); }

    Image mapped(const std::function<double(double)>& map) const {
        return makeImage(100, 70, Depth::U8, [&](int x, int y) { return map(m_image.at(x, y)); });
    }

private slots:
    void aNewKernelGetsSlidersAndEachCompileIsExplained() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.trigger("Kernel");
        ui.trigger("New kernel");
        QVERIFY(!ui.find<QSlider>("Thresh").isVisible());
        VERIFY_CONTAINS(ui.find<QSlider>("gain").accessibleDescription(), "It is a kernel argument");
        VERIFY_CONTAINS(ui.label("kernel limits"), "Work-group limit");
        ui.type("gain", "2");
        QCOMPARE(verdict(ui), "Memory hit: only gain changed");
        VERIFY_SAME_PIXELS(ui.picture(), mapped([](double v) { return std::min(255.0, 2 * v); }));
        QCOMPARE(ui.facts("Edited kernel"), "");

        edit(ui, "gain * in[c]);",
             "gain * in[c] + LIFT); if (x + y == 0) printf(\"<b>%d\", LIFT);\n// umat: define LIFT 0..9");
        VERIFY_CONTAINS(ui.find<QSlider>("LIFT").accessibleDescription(), "It is a build option");
        ui.type("LIFT", "7");
        QCOMPARE(verdict(ui), "Compiled: LIFT 0 → 7");
        QCOMPARE(ui.find<QPlainTextEdit>("Kernel output").toPlainText(), "<b>7");
        VERIFY_SAME_PIXELS(ui.picture(), mapped([](double v) { return std::min(255.0, 2 * v + 7); }));

        edit(ui, "0..9", "0..");
        QCOMPARE(ui.find<CodeEditor>("Kernel source").extraSelections().size(), 1);
        QVERIFY(ui.find<QSlider>("gain").isVisible());
        ui.trigger("Use the built-in kernel");
        QVERIFY(ui.matchesHost() && ui.find<QSlider>("Thresh").isVisible());
    }

    void itMovesAlongTheChainAndOnlyWhatFollowsReruns() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.trigger("Kernel");
        ui.trigger("New kernel");
        ui.type("gain", "2");
        ui.choose("Place in the chain", "Before the threshold");
        VERIFY_SAME_PIXELS(ui.picture(), mapped([](double v) { return v > 50 ? 255 : 0; }));
        ui.type("Thresh", "40");
        VERIFY_CONTAINS(ui.card("brighten"), "kept");
        ui.choose("Place in the chain", "After the threshold");
        ui.type("gain", "0.2");
        VERIFY_CONTAINS(ui.card("Threshold"), "kept");
        VERIFY_SAME_PIXELS(ui.picture(), mapped([](double v) { return v > 40 ? 51 : 0; }));
        QVERIFY(ui.workbench().chain().list(Stage::Prepare).empty());
        QList<QAction*> copiers = ui.window().findChildren<QAction*>();
        copiers.removeIf([](const QAction* action) { return !action->text().remove('&').startsWith("Copy as C++"); });
        QCOMPARE(copiers.size(), 3);
        QStringList copied;
        for (QAction* copier : copiers) {
            QApplication::clipboard()->clear();
            copier->trigger();
            copied << QApplication::clipboard()->text();
        }
        QCOMPARE(copied.filter("float gain = 0.2f").size(), 2);
        QCOMPARE(copied.filter("umatscope::Chain::fromJson").filter("gain\\\":0.2").size(), 1);
    }

    void aPinnedResultIsTheReference() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.trigger("New kernel");
        ui.trigger("Use this result as reference");
        waitUntil([&] { return ui.report().comparison.has_value(); });
        VERIFY_CONTAINS(ui.facts("Edited kernel"), "pixels unlike the reference 0");
        edit(ui, "gain * in[c]);", "gain * in[c]) ^ (x == 30 && y == 40);");
        VERIFY_CONTAINS(ui.facts("Edited kernel"), "pixels unlike the reference 1");
        waitUntil([&] { return !ui.workbench().runs().isTiming(); });
        VERIFY_CONTAINS(ui.facts("Edited kernel"), ", reference ");
        ui.trigger("Diff");
        const Image shown = ui.shownPixels();
        QVERIFY(shown.at(30, 40, 0) != shown.at(30, 40, 1));
        QCOMPARE(shown.at(31, 40, 0), shown.at(31, 40, 1));
        ui.open(defaultSample);
        QVERIFY(!ui.workbench().recipe().reference);
    }

    void theTunerSweepsDefinesOnChosenAxes() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.trigger("New kernel");
        edit(ui, "// umat: result u8", "// umat: tune A 1, 2, 3\n// umat: tune B 4, 8\n// umat: local B 1");
        ui.trigger("Tune");
        ui.click("Start tuning");
        waitUntil([&] { return !ui.window().models().tuning.isRunning(); });
        auto& map = ui.find<HeatMap>("Heat map");
        QCOMPARE(map.columnCount(), 3);
        ui.choose("Across the heat map", "Across: B");
        QCOMPARE(map.columnCount(), 2);
        for (const QTableWidgetItem* cell : {map.item(0, 0), map.item(2, 1)}) {
            QTest::mouseClick(map.viewport(), Qt::LeftButton, {}, map.visualItemRect(cell).center());
            ui.settle();
        }
        VERIFY_CONTAINS(ui.facts("Build options"), "A=1 → 3");
        VERIFY_CONTAINS(ui.facts("Launch"), "local size 8 × 1");
    }

    void theEditorTakesTheHeightFindsAndIndents() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.press(QKeySequence("Ctrl+E"));
        auto& editor = ui.find<CodeEditor>("Kernel source");
        QCOMPARE_GT(editor.height(), 380);
        QVERIFY(ui.view().isVisible() && ui.view().width() > 200);
        const auto type = [](const char* keys) { QTest::keyClicks(QApplication::focusWidget(), keys); };
        ui.press(QKeySequence("Ctrl+F"));
        type("all_ab");
        const int first = editor.textCursor().position();
        QCOMPARE(editor.textCursor().selectedText() + ' ' + ui.label("found"), "all_ab 2 in all");
        ui.press(Qt::Key_F3);
        QCOMPARE_GT(editor.textCursor().position(), first);
        ui.press(Qt::Key_F3);
        QCOMPARE(editor.textCursor().position(), first);
        ui.press(QKeySequence("Ctrl+G"));
        type("12\r");
        QCOMPARE(editor.textCursor().blockNumber(), 11);
        editor.clear();
        type("a {\rb {\rc;\r}\r}");
        QCOMPARE(editor.toPlainText(), "a {\n    b {\n        c;\n    }\n}");
    }

    void aCaptureRunsOnlyWhenAskedAndShowsAnEdit() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(dataPath("stored/v1/launch.umscapture"));
        QVERIFY(ui.window().models().history.entries().empty());
        VERIFY_CONTAINS(ui.find<CodeEditor>("Kernel source").toPlainText(), "kernel void a(");
        ui.choose("Buffer depth", "f32");
        QCOMPARE(ui.workbench().document().source.image.at(0, 0), 1.5);
        QVERIFY(ui.window().models().history.entries().empty());
        ui.press(QKeySequence("Ctrl+Return"));
        VERIFY_CONTAINS(ui.facts("Edited kernel"), "samples unlike the capture 0");
        edit(ui, "= gain;", "= -gain;");
        VERIFY_CONTAINS(ui.facts("Edited kernel"), "samples unlike the capture 4096, by up to 3");
        waitUntil([&] { return !ui.workbench().runs().isTiming(); });
        VERIFY_CONTAINS(ui.facts("Edited kernel"), "as captured");
        QCOMPARE(ui.picture().at(0, 0), -1.5);
        QApplication::clipboard()->clear();
        for (QAction* action : ui.window().findChildren<QAction*>()) {
            if (action->text().remove('&') == "Copy as C++ function" && action->isVisible())
                action->trigger();
            if (QStringList{"Race", "Table of objects", "Overlay", "Copy as Python", "Add a step…"}.contains(
                    action->text().remove('&')))
                QVERIFY2(!action->isVisible(), qPrintable(action->text()));
        }
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "void run_a(cv::UMat& mat_data)");

        ui.open(m_file);
        QVERIFY(ui.matchesHost() && ui.report().userKernel() == nullptr);
        VERIFY_CONTAINS(ui.banner() + QDir(scratch.path("drafts")).entryList({"*.cl"}).join(' '), "replaced-");
    }

    void aWatchedLaunchIsCapturedAndOpened() {
        WatchOrder order{{}, "/"};
        for (const QString& word : watchedCommand({"plain", "bbb"}))
            order.command.push_back(word.toStdString());
        const Scratch scratch;
        WindowDriver ui(scratch);
        ProgramPanel& program = ui.window().desk().program();
        program.adopt(Watch::start(order));
        waitUntil([&] { return program.watch()->isComplete(); });
        program.capture(program.watch()->events().size() - 1, toPath(m_files.path("third.umscapture")));
        waitUntil([&] { return ui.workbench().document().source.capture && program.watch()->isComplete(); });
        QVERIFY(ui.find<CodeEditor>("Kernel source").isVisible());
        float before = 0;
        std::memcpy(&before, ui.workbench().document().source.capture->buffers.at(0).before.data(), sizeof(before));
        QCOMPARE(before, 2.F);
    }
};

REGISTER_SUITE(UserKernelWindowTest);

} // namespace umatscope::test

#include "UserKernelWindowTest.moc"
