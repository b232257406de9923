#include "gui/kernel/KernelMenus.h"

#include "engine/own/OwnRun.h"
#include "gui/core/Files.h"
#include "gui/core/Format.h"
#include "gui/kernel/KernelCode.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QFileDialog>
#include <QMenu>

namespace umatscope {
namespace {

const char* const kernelFilter = "OpenCL C (*.cl);;All files (*)";
const char* const templateFile = ":/kernels/template.cl";

void save(QWidget* parent, KernelDocument& document, bool underNewName) {
    QString path = document.path();
    if (underNewName || path.isEmpty())
        path = QFileDialog::getSaveFileName(parent, "Save the kernel",
                                            path.isEmpty() ? document.kernelNames().value(0, "kernel") + ".cl" : path,
                                            kernelFilter);
    if (!path.isEmpty())
        document.saveAs(path);
}

void copyCode(Workbench& workbench) {
    const StepReport* done = workbench.report().apart();
    if (workbench.document().source.capture) {
        workbench.messages().refuse("A captured kernel is launched by its own program. Save the text instead.");
    } else if (done == nullptr || workbench.lacksResult() || !workbench.isSettled()) {
        workbench.messages().refuse("The code comes from a finished run of your kernel. Run it first.");
    } else {
        QApplication::clipboard()->setText(qs(kernelCode(*done)));
        workbench.messages().confirm("Copied the function run_" + qs(done->own->found.entry));
    }
}

void chooseReference(QWidget* parent, Workbench& workbench) {
    try {
        if (const QString path = QFileDialog::getOpenFileName(parent, "Compare with an image"); !path.isEmpty())
            workbench.edit([&](Recipe& recipe) { recipe.reference = readReference(toPath(path), openImage); });
    } catch (const Error& error) {
        workbench.messages().refuse(error.what());
    }
}

} // namespace

void fillKernelMenu(QMenu* menu, Workbench& workbench, KernelDocument& document) {
    QWidget* parent = menu->parentWidget();
    menu->addAction("&New kernel", &document, [&document] { document.open(templateFile); });
    QMenu* examples = menu->addMenu("&Examples");
    for (const QFileInfo& file : QDir(":/kernels").entryInfoList()) {
        if (file.filePath() != templateFile)
            examples->addAction(file.fileName(), &document,
                                [&document, file] { document.open(toPath(file.filePath())); });
    }
    menu->addAction("&Open…", &document, [parent, &document] {
        if (const QString path = QFileDialog::getOpenFileName(parent, "Open a kernel", document.path(), kernelFilter);
            !path.isEmpty())
            document.open(toPath(path));
    });
    menu->addAction("&Save", &document, [parent, &document] { save(parent, document, false); });
    menu->addAction("Save &as…", &document, [parent, &document] { save(parent, document, true); });
    menu->addSeparator();
    menu->addAction("&Copy as C++", &workbench, [&workbench] { copyCode(workbench); });
    QAction* back = menu->addAction("Use &built-in", &document, &KernelDocument::useBuiltIn);
    QObject::connect(&workbench, &Workbench::documentChanged, back, [back, &workbench] {
        back->setText(workbench.document().source.capture ? "Go &back to the captured source" : "Use &built-in");
    });
}

void fillReferenceMenu(QMenu* menu, Workbench& workbench) {
    QAction* pinned = menu->addAction("&Keep this result as right", &workbench, &Workbench::pinResult);
    QAction* file = menu->addAction("An image &file…", &workbench,
                                    [menu, &workbench] { chooseReference(menu->parentWidget(), workbench); });
    QAction* none = menu->addAction("&None", &workbench,
                                    [&workbench] { workbench.edit([](Recipe& recipe) { recipe.reference = {}; }); });
    QObject::connect(menu, &QMenu::aboutToShow, menu, [=, &workbench] {
        const Reference& reference = workbench.recipe().reference;
        const QAction* chosen = !reference ? none : reference.path.empty() ? pinned : file;
        for (QAction* action : menu->actions()) {
            action->setCheckable(true);
            action->setChecked(action == chosen);
        }
    });
}

} // namespace umatscope
