#include "gui/window/actions/ChainActions.h"

#include "engine/image/Channel.h"
#include "engine/recipe/ChainCode.h"
#include "engine/recipe/LibraryCode.h"
#include "engine/recipe/RecipeFile.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "gui/window/Models.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMenu>

namespace umatscope {

ChainActions::ChainActions(Workbench& workbench, KernelDocument& kernel, QWidget* window)
    : m_workbench(workbench), m_kernel(kernel), m_window(window) {}

void ChainActions::addUndoActions(QMenu* menu) {
    QAction* undo = m_undo.createUndoAction(menu, "&Undo");
    QAction* redo = m_undo.createRedoAction(menu, "&Redo");
    undo->setShortcut(QKeySequence("Ctrl+Z"));
    redo->setShortcuts({{"Ctrl+Shift+Z"}, {"Ctrl+Y"}});
    menu->addActions({undo, redo});
}

void ChainActions::addCodeActions(QMenu* menu) {
    using enum Listing::Library;
    const auto offer = [&](const char* title, Language language, Listing::Library library) {
        offerForImagesOnly(menu->addAction(title, this, [=, this] { copyCode(language, library); }), m_workbench);
    };
    offer("Copy as P&ython", Language::Python, UMatScope);
    offer("Copy as C+&+", Language::Cpp, UMatScope);
    offer("Copy as Python with plain &OpenCV", Language::Python, OpenCv);
    offer("Copy as C++ &with plain OpenCV", Language::Cpp, OpenCv);
}

void ChainActions::addRecipeAction(QMenu* menu, QAction* before) {
    QAction* save = menu->addAction("Save the recipe &as…", this, [this] {
        if (const QString path = QFileDialog::getSaveFileName(
                m_window, "Save the recipe", m_workbench.besideImage("recipe.json"), "Recipes (*.json)");
            !path.isEmpty())
            saveRecipe(toPath(path));
    });
    menu->insertAction(before, save);
    offerForImagesOnly(save, m_workbench);
}

void ChainActions::openRecipe(const Path& path) {
    try {
        m_workbench.takeRecipe(readRecipe(path));
        m_kernel.takeFromChain();
        m_workbench.messages().confirm("Opened " + pathText(path));
    } catch (const Error& error) {
        m_workbench.messages().refuse(error.what());
    }
}

void ChainActions::saveRecipe(const Path& path) {
    try {
        if (m_workbench.document().source.capture)
            throw Error("a capture has no recipe");
        m_workbench.filePlan().writesData(path, "the recipe", DataFile::Recipe);
        writeRecipe(m_workbench.recipe(), path);
        m_workbench.messages().confirm("Saved " + pathText(path));
    } catch (const Error& error) {
        m_workbench.messages().reportLoss(error.what());
    }
}

void ChainActions::copyCode(Language language, Listing::Library library) {
    const bool isPlain = library == Listing::Library::OpenCv;
    try {
        if (m_workbench.lacksResult() || !m_workbench.isSettled())
            throw Error("the current settings have no result yet");
        if (const StepReport* userKernel = m_workbench.report().userKernel();
            userKernel != nullptr && isPlain && language != Language::Python) {
            QApplication::clipboard()->setText(qs(userKernel->details->code(*userKernel)));
            m_workbench.messages().confirm("Copied your kernel's step alone, as one function");
            return;
        }
        const Document& document = m_workbench.document();
        QApplication::clipboard()->setText(qs(isPlain ? chainCode(m_workbench.report(), document, language)
                                                      : libraryCode(m_workbench.recipe(), document, language)));
        m_workbench.messages().confirm(QString("Copied the chain as ") +
                                       (language == Language::Python ? "Python" : "C++") +
                                       (isPlain ? "" : " that uses UMatScope's library"));
    } catch (const Error& error) {
        m_workbench.messages().refuse(QString("Nothing was copied: ") + error.what());
    }
}

} // namespace umatscope
