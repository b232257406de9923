#include "gui/core/Format.h"
#include "gui/kernel/CodeEditor.h"
#include "tests/support/KernelForms.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QClipboard>
#include <QInputDialog>
#include <QMenu>
#include <QToolButton>

namespace umatscope::test {

class ArgumentsWindowTest : public QObject {
    Q_OBJECT

    const Image m_image = randomImage({100, 70});
    const Scratch m_files;
    const QString m_file = m_files.save("noise.png", m_image);

    static CodeEditor& editor(WindowDriver& ui) { return ui.find<CodeEditor>("Kernel source"); }
    static void paste(WindowDriver& ui, const QString& text) {
        editor(ui).replaceText(text);
        ui.press(QKeySequence("Ctrl+Return"));
    }
    static QToolButton& row(WindowDriver& ui, const QString& name) {
        QToolButton* found = nullptr;
        waitUntil([&] {
            for (QToolButton* button : ui.window().findChildren<QToolButton*>())
                found = button->isVisible() && button->accessibleName() == "Argument " + name ? button : found;
            return found != nullptr;
        });
        return *found;
    }
    static void correct(WindowDriver& ui, const QString& name, const QString& choice) {
        row(ui, name).click();
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        const QList<QAction*> actions = menu->actions();
        const auto action = std::ranges::find(actions, choice, &QAction::text);
        QVERIFY2(action != actions.end(), qPrintable(choice));
        (*action)->trigger();
        menu->close();
        ui.settle();
    }
    Image mapped(const std::function<double(double)>& map) const {
        return makeImage(100, 70, Depth::U8, [&](int x, int y) { return map(m_image.at(x, y)); });
    }

private slots:
    void theTableShowsTheGuessAndWritesItsCorrection() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.trigger("Kernel");
        const QString source = "kernel void k(global const uchar* in, global uchar* out, int width, int height, int "
                               "top, constant int* w) {\n"
                               "    int x = get_global_id(0), y = get_global_id(1), i = y * width + x;\n"
                               "    if (x < width && y < height) out[i] = min(top, (w[0] + w[1] + w[2]) * in[i]);\n}\n";
        paste(ui, source);
        QCOMPARE(row(ui, "w").text(), "choose its values ▾");
        QCOMPARE(row(ui, "in").text(), "the image, u8, packed rows ▾");
        QCOMPARE(row(ui, "height").text(), "70 ▾");
        QCOMPARE(row(ui, "global size").text(), "100 × 70, rounded up ▾");
        correct(ui, "w", "Box");
        correct(ui, "top", "height");
        correct(ui, "top", "width");
        QCOMPARE(editor(ui).toPlainText(), "// umat: table w int[3] = box\n// umat: bind top = width\n" + source);
        VERIFY_SAME_PIXELS(ui.picture(), mapped([](double v) { return std::min(100.0, 3 * v); }));

        correct(ui, "w", "Typed numbers…");
        auto* dialog = ui.window().findChild<QInputDialog*>();
        QCOMPARE(dialog->textValue(), "table w int[3] = {0, 1, 0}");
        dialog->accept();
        ui.settle();
        VERIFY_SAME_PIXELS(ui.picture(), mapped([](double v) { return std::min(100.0, v); }));
    }

    void eachPassHasItsPictureItsTimeAndItsOwnLines() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.trigger("Kernel");
        paste(ui, contentOf(dataPath("kernels/passes.cl")));
        ui.type("radius", "0");
        auto& first = ui.find<QToolButton>("Pass across");
        waitUntil([&] { return !first.icon().isNull(); });
        QVERIFY(first.text().endsWith('s'));
        VERIFY_SAME_PIXELS(ui.picture(), aboveMeanSum(m_image, 0));

        first.click();
        waitUntil([&] { return !ui.window().models().debugger.isBusy(); });
        QCOMPARE(ui.window().models().debugger.probeText(QPoint(3, 4)),
                 QString("The picture after pass 1 is %1").arg(m_image.at(3, 4)));
        QCOMPARE(row(ui, "out").text(), "the result, f32, packed rows ▾");
        correct(ui, "global size", "height, width");
        correct(ui, "global size", "width");
        QCOMPARE(editor(ui).toPlainText().count("// umat: global"), 4);
        VERIFY_CONTAINS(editor(ui).toPlainText(), "// umat: global height, width\nkernel void across");
        VERIFY_CONTAINS(editor(ui).toPlainText(), "// umat: global width, height\nkernel void down");
    }

    void eachDraftComesBackToItsOwnStep() {
        const Scratch scratch;
        const QString kernel = "kernel void %1(global uchar* p) { p[get_global_id(0)] += 1; }";
        {
            WindowDriver ui(scratch);
            ui.window().start(toPath(m_file));
            ui.settle();
            for (const auto& [name, card] : {std::pair{"first", "noise.png"}, {"second", "first"}}) {
                ui.addStep("Your kernel", card);
                paste(ui, kernel.arg(name));
                editor(ui).appendPlainText(QString("// more of ") + name);
            }
            ui.workbench().select(0);
            editor(ui).appendPlainText("// and more");
            ui.settle();
            ui.window().close();
        }
        WindowDriver ui(scratch);
        ui.window().start({});
        ui.settle();
        ui.settle();
        ui.workbench().select(1);
        QCOMPARE(editor(ui).toPlainText(), kernel.arg("second") + "\n// more of second");
        ui.workbench().select(0);
        QCOMPARE(editor(ui).toPlainText(), kernel.arg("first") + "\n// more of first\n// and more");
    }

    void selectingAKernelsCardOpensItInTheEditor() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        const QString kernel = "kernel void %1(global uchar* p) { p[get_global_id(0)] %2; }";
        ui.addStep("Your kernel", "noise.png");
        paste(ui, kernel.arg("halve", "/= 2"));
        ui.addStep("Your kernel", "halve");
        paste(ui, kernel.arg("lift", "+= 50"));
        editor(ui).appendPlainText("// not run yet");
        VERIFY_SAME_PIXELS(ui.picture(), mapped([](double v) { return std::floor(v / 2) + 50 > 100 ? 255 : 0; }));

        ui.workbench().select(0);
        ui.settle();
        QCOMPARE(editor(ui).toPlainText(), kernel.arg("halve", "/= 2"));
        paste(ui, kernel.arg("halve", "/= 4"));
        VERIFY_SAME_PIXELS(ui.picture(), mapped([](double v) { return std::floor(v / 4) + 50 > 100 ? 255 : 0; }));
        ui.trigger("Copy as C++ with plain OpenCV");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "run_halve(");

        ui.trigger("Remove step");
        QCOMPARE(editor(ui).toPlainText(), kernel.arg("lift", "+= 50") + "\n// not run yet");
        VERIFY_SAME_PIXELS(ui.picture(), mapped([](double v) { return std::fmod(v + 50, 256) > 100 ? 255 : 0; }));
    }
};

REGISTER_SUITE(ArgumentsWindowTest);

} // namespace umatscope::test

#include "ArgumentsWindowTest.moc"
