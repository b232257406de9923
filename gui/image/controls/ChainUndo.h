#pragma once

#include "gui/core/Workbench.h"

#include <QUndoStack>

namespace umatscope {

/// The changes of the workbench's chain, as an undo stack that lasts from one file to the next. A drag is one change.
class ChainUndo : public QUndoStack {
public:
    explicit ChainUndo(Workbench& workbench);

private:
    class Change;

    void record();
    void followDocument();

    Workbench& m_workbench;
    /// A chain with its idle options and its area, and nothing else of a recipe.
    Recipe current() const;

    /// The chain as the stack knows it.
    Recipe m_known;
    bool m_isReverting = false;
    bool m_hasCapture = false;
};

} // namespace umatscope
