#include "gui/kernel/KernelMenus.h"

#include "engine/userkernel/code/KernelCode.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "gui/look/WidgetMakers.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QFileDialog>
#include <QMenu>

namespace umatscope {
namespace {

const char* const kernelFilter = "OpenCL C (*.cl);;All files (*)";

void save(QWidget* parent, const Workbench& workbench, KernelDocument& document, bool underNewName) {
    QString path = document.path();
    if (underNewName || path.isEmpty())
        path = QFileDialog::getSaveFileName(
            parent, "Save the kernel",
            path.isEmpty() ? workbench.besideImage(toPath(document.kernelNames().value(0, "kernel") + ".cl")) : path,
            kernelFilter);
    if (!path.isEmpty())
        document.saveAs(path);
}

void copyCode(Workbench& workbench) {
    const StepReport* done = workbench.report().userKernel();
    try {
        if (done == nullptr || workbench.lacksResult() || !workbench.isSettled())
            throw Error("the code comes from a finished run of your kernel. Run it first");
        const Capture* capture = workbench.document().source.capture.get();
        QApplication::clipboard()->setText(qs(capture != nullptr ? replayCode(*done, *capture) : kernelCode(*done)));
        workbench.messages().confirm("Copied the function " + qs(functionNameOf(*done)));
    } catch (const Error& error) {
        workbench.messages().refuse(sentence(error.what()));
    }
}

} // namespace

void fillKernelMenu(QMenu* menu, QWidget* editor, Workbench& workbench, KernelDocument& document) {
    QWidget* parent = menu->parentWidget();
    menu->addAction("&New kernel", &document, [&document] { document.open(kernelTemplate); });
    QMenu* examples = menu->addMenu("&Examples");
    for (const QFileInfo& file : QDir(":/kernels").entryInfoList()) {
        if (file.filePath() != kernelTemplate)
            examples->addAction(file.fileName(), &document,
                                [&document, file] { document.open(toPath(file.filePath())); });
    }
    menu->addAction("&Open…", &document, [parent, &workbench, &document] {
        const QString start = document.path().isEmpty() ? workbench.besideImage() : document.path();
        if (const QString path = QFileDialog::getOpenFileName(parent, "Open a kernel", start, kernelFilter);
            !path.isEmpty())
            document.open(toPath(path));
    });
    QAction* saving = menu->addAction("&Save\tCtrl+S", &document,
                                      [parent, &workbench, &document] { save(parent, workbench, document, false); });
    onKey(editor, Qt::CTRL | Qt::Key_S, [saving] { saving->trigger(); });
    menu->addAction("Save &as…", &document,
                    [parent, &workbench, &document] { save(parent, workbench, document, true); });
    menu->addSeparator();
    menu->addAction("&Copy as C++ function", &workbench, [&workbench] { copyCode(workbench); });
    QAction* back = menu->addAction("Use &built-in", &document, &KernelDocument::useBuiltIn);
    QObject::connect(&workbench, &Workbench::documentChanged, back, [back, &workbench] {
        back->setText(workbench.document().source.capture ? "Go &back to the captured source" : "Use &built-in");
    });
}

} // namespace umatscope
