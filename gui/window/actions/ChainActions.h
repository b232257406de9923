#pragma once

#include "engine/ops/Listing.h"
#include "gui/image/controls/ChainUndo.h"
#include "gui/kernel/document/KernelDocument.h"

class QMenu;

namespace umatscope {

/// The menu items that keep a chain: undo and redo, recipes, and code.
class ChainActions : public QObject {
    Q_OBJECT

public:
    ChainActions(Workbench& workbench, KernelDocument& kernel, QWidget* window);

    void addUndoActions(QMenu* menu);
    void addCodeActions(QMenu* menu);
    void addRecipeAction(QMenu* menu, QAction* before);

    void openRecipe(const Path& path);
    void saveRecipe(const Path& path);

private:
    void copyCode(Language language, Listing::Library library);

    Workbench& m_workbench;
    KernelDocument& m_kernel;
    QWidget* m_window;
    ChainUndo m_undo{m_workbench};
};

} // namespace umatscope
