#include "gui/image/view/ReferenceMenu.h"

#include "gui/core/Format.h"
#include "gui/core/files/Files.h"

#include <QFileDialog>

namespace umatscope {
namespace {

void chooseReference(QWidget* parent, Workbench& workbench) {
    try {
        if (const QString path = QFileDialog::getOpenFileName(parent, "Compare with an image"); !path.isEmpty())
            workbench.edit([&](Recipe& recipe) { recipe.reference = readReference(toPath(path), openImage); });
    } catch (const Error& error) {
        workbench.messages().refuse(error.what());
    }
}

} // namespace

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
