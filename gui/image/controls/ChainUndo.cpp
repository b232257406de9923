#include "gui/image/controls/ChainUndo.h"

#include "engine/recipe/OperationTable.h"

#include <QElapsedTimer>
#include <QGuiApplication>
#include <QScopedValueRollback>

#include <algorithm>

namespace umatscope {

namespace {

constexpr int mostChanges = 500;
/// Keys and the wheel move a slider in steps, which count as one change until they pause for so long.
constexpr qint64 pauseMs = 600;

/// Names the numbers that differ between two chains with the same steps. Empty for any other change.
std::string numbersChanged(const Chain& from, const Chain& to) {
    const std::vector<Step> steps = to.steps();
    const std::vector<Step> earlier = from.steps();
    if (!std::ranges::equal(steps, earlier, {}, &Step::operation, &Step::operation))
        return {};
    std::string names;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        for (const auto& [name, value] : steps[i].values.entries()) {
            if (value == earlier[i].values[name])
                continue;
            if (std::holds_alternative<std::string>(value) || std::holds_alternative<SourceFile>(value))
                return {};
            names += std::to_string(i) + name;
        }
    }
    return names;
}

} // namespace

class ChainUndo::Change : public QUndoCommand {
public:
    Change(ChainUndo& stack, Recipe from, Recipe to)
        : m_stack(stack), m_from(std::move(from)), m_to(std::move(to)), m_shape(stack.m_workbench.document().shape()),
          m_numbers(numbersChanged(m_from.chain, m_to.chain)) {
        m_age.start();
    }

    void undo() override {
        restore(m_from);
        m_numbers.clear();
    }
    void redo() override { restore(m_to); }
    int id() const override { return 1; }

    bool mergeWith(const QUndoCommand* command) override {
        const auto& next = static_cast<const Change&>(*command);
        const bool goesOn =
            m_age.elapsed() < pauseMs || (m_isDragged && next.m_isDragged && m_age.elapsed() < 5 * pauseMs);
        if (m_numbers.empty() || next.m_numbers != m_numbers || !goesOn || next.m_shape != m_shape)
            return false;
        m_to = next.m_to;
        m_age.start();
        return true;
    }

private:
    void restore(const Recipe& state) {
        Workbench& workbench = m_stack.m_workbench;
        const QScopedValueRollback reverting(m_stack.m_isReverting, true);
        const Recipe before = m_stack.current();
        workbench.revertTo(state, m_shape);
        m_stack.m_known = m_stack.current();
        if (m_stack.m_known == before && m_shape.depth != workbench.document().shape().depth)
            workbench.messages().confirm("That change holds for " + qs(name(m_shape.depth)) +
                                         " images, so this image stays as it is");
    }

    ChainUndo& m_stack;
    Recipe m_from;
    Recipe m_to;
    /// Of the image on which the change was made.
    Shape m_shape;
    std::string m_numbers;
    QElapsedTimer m_age;
    bool m_isDragged = QGuiApplication::mouseButtons() != Qt::NoButton;
};

ChainUndo::ChainUndo(Workbench& workbench) : m_workbench(workbench), m_known(current()) {
    setUndoLimit(mostChanges);
    connect(&workbench, &Workbench::recipeChanged, this, &ChainUndo::record);
    connect(&workbench, &Workbench::documentChanged, this, &ChainUndo::followDocument);
}

Recipe ChainUndo::current() const {
    const Recipe& recipe = m_workbench.recipe();
    return {.chain = recipe.chain, .within = recipe.within, .idle = recipe.idle};
}

void ChainUndo::record() {
    // What is set before the first image, as when the last chain comes back, is no change to undo.
    if (m_workbench.document().empty())
        m_known = current();
    if (!m_isReverting && current() != m_known)
        push(new Change(*this, m_known, current()));
}

/// A capture is a chain of its own, which has nothing in common with the changes before or after it.
void ChainUndo::followDocument() {
    const bool hasCapture = m_workbench.document().source.capture != nullptr;
    if (std::exchange(m_hasCapture, hasCapture) || hasCapture)
        clear();
    m_known = current();
}

} // namespace umatscope
