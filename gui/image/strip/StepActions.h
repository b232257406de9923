#pragma once

#include "gui/core/Workbench.h"

#include <QAction>

namespace umatscope {

/// What can be done to the row of steps, for the Edit menu, a card's own menu and the keyboard.
class StepActions : public QObject {
    Q_OBJECT

public:
    explicit StepActions(Workbench& workbench);

    void fill(QMenu* menu);
    /// Those that act on the selected step.
    QList<QAction*> ofSelected() const { return {m_switch, m_earlier, m_later, m_remove}; }

    /// The entries of the chain that have cards, after nothing for the source's.
    std::vector<std::optional<std::size_t>> cards() const;
    /// The chain as `add` would leave it.
    Chain chainWith(const Operation& operation, std::optional<std::size_t> card) const;
    /// Puts the step as near behind that card as its stage allows, and selects it.
    void add(const Operation& operation, std::optional<std::size_t> card);
    /// Moves a step as near to that entry as its stage allows.
    void move(std::size_t entry, std::size_t to);

signals:
    void countingAdded();
    /// The user wants to choose a step that goes behind the selected one.
    void offerWanted();
    void userKernelWanted(umatscope::Stage stage);
    void exampleWanted(const umatscope::Path& kernel, umatscope::Stage stage);

private:
    QAction* make(const QString& text, const QString& keys, const std::function<void(std::size_t entry)>& act);
    void selectNeighbour(int direction);
    void refresh();

    Workbench& m_workbench;
    QAction* m_switch;
    QAction* m_earlier;
    QAction* m_later;
    QAction* m_remove;
    /// Those that a capture has no use for.
    QList<QAction*> m_ofImages;
};

} // namespace umatscope
