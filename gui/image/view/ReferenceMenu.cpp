#include "gui/image/view/ReferenceMenu.h"

#include "gui/core/Format.h"
#include "gui/core/files/Files.h"

#include <QFileDialog>
#include <QInputDialog>

namespace umatscope {
namespace {

void chooseReference(QWidget* parent, Workbench& workbench) {
    try {
        if (const QString path = QFileDialog::getOpenFileName(parent, "Compare with an image", workbench.besideImage());
            !path.isEmpty())
            workbench.edit([&](Recipe& recipe) { recipe.reference = readReference(toPath(path), openImage); });
    } catch (const Error& error) {
        workbench.messages().refuse(error.what());
    }
}

void askForTolerance(QWidget* parent, Workbench& workbench) {
    bool isAccepted = false;
    const QString text =
        QInputDialog::getText(parent, "Tolerance", "The largest difference that counts as none, such as 0.0001",
                              QLineEdit::Normal, numberText(workbench.recipe().tolerance), &isAccepted);
    if (const std::optional<double> tolerance = parseNumber(text);
        isAccepted && tolerance >= 0 && std::isfinite(*tolerance))
        workbench.edit([&](Recipe& recipe) { recipe.tolerance = *tolerance; });
    else if (isAccepted)
        workbench.messages().refuse("The tolerance is a number from 0, not \"" + text + "\".");
}

} // namespace

void chooseTruth(QWidget* parent, Workbench& workbench) {
    const Path& image = workbench.document().path;
    // A sample's truth lies inside the program, where no dialog reaches.
    const Path own = image.parent_path() / (image.stem() += "-truth.png");
    const QString path = isBundled(own) ? pathText(own)
                                        : QFileDialog::getOpenFileName(parent, "The truth, as a mask or as labels",
                                                                       workbench.besideImage());
    if (path.isEmpty())
        return;
    try {
        const Document& document = workbench.document();
        Document page = Document::read(toPath(path), {}, openImage);
        requireTruthFor(document, page.decoded.pages);
        if (page.decoded.pages > 1)
            page.decode({document.page});
        const Reference truth = truthOf(page, workbench.recipe().connectivity());
        truth.truth->requireSizeOf(document.shape());
        workbench.edit([&](Recipe& recipe) { recipe.reference = truth; });
    } catch (const Error& error) {
        workbench.messages().refuse(error.what());
    }
}

void fillReferenceMenu(QMenu* menu, Workbench& workbench) {
    QAction* pinned = menu->addAction("&Use this result as reference", &workbench, &Workbench::pinResult);
    QAction* file = menu->addAction("An image &file…", &workbench,
                                    [menu, &workbench] { chooseReference(menu->parentWidget(), workbench); });
    QAction* truth = menu->addAction("The t&ruth…", &workbench,
                                     [menu, &workbench] { chooseTruth(menu->parentWidget(), workbench); });
    QAction* none = menu->addAction("&None", &workbench,
                                    [&workbench] { workbench.edit([](Recipe& recipe) { recipe.reference = {}; }); });
    menu->addSeparator();
    menu->addAction("&Tolerance…", &workbench,
                    [menu, &workbench] { askForTolerance(menu->parentWidget(), workbench); });
    QObject::connect(menu, &QMenu::aboutToShow, menu, [=, &workbench] {
        const Reference& reference = workbench.recipe().reference;
        const QAction* chosen = !reference ? none : reference.truth ? truth : reference.path.empty() ? pinned : file;
        for (QAction* action : {pinned, file, truth, none}) {
            action->setCheckable(true);
            action->setChecked(action == chosen);
        }
    });
}

} // namespace umatscope
