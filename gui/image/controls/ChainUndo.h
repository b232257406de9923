#pragma once

#include "gui/core/Workbench.h"

#include <QUndoStack>

namespace umatscope {

/// The changes of the workbench's chain, as an undo stack. A drag is one change.
class ChainUndo : public QUndoStack {
public:
    explicit ChainUndo(Workbench& workbench);

private:
    class Change;

    void record();
    void followDocument();

    Workbench& m_workbench;
    /// The chain as the stack knows it.
    /// A chain with its idle options and its area.
    using State = std::tuple<Chain, Values, Area>;
    State current() const { return {m_workbench.chain(), m_workbench.recipe().idle, m_workbench.recipe().within}; }

    State m_known;
    Shape m_shape;
};

} // namespace umatscope
