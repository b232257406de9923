#include "gui/image/controls/ChainUndo.h"

#include "engine/recipe/OperationTable.h"

#include <QElapsedTimer>
#include <QGuiApplication>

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
    Change(ChainUndo& stack, State from, State to)
        : m_stack(stack), m_from(std::move(from)), m_to(std::move(to)),
          m_numbers(numbersChanged(std::get<Chain>(m_from), std::get<Chain>(m_to))) {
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
        if (m_numbers.empty() || next.m_numbers != m_numbers || !goesOn)
            return false;
        m_to = next.m_to;
        m_age.start();
        return true;
    }

private:
    void restore(const State& state) {
        m_stack.m_known = state;
        m_stack.m_workbench.edit([&](Recipe& recipe) { std::tie(recipe.chain, recipe.idle, recipe.within) = state; });
    }

    ChainUndo& m_stack;
    State m_from;
    State m_to;
    std::string m_numbers;
    QElapsedTimer m_age;
    bool m_isDragged = QGuiApplication::mouseButtons() != Qt::NoButton;
};

ChainUndo::ChainUndo(Workbench& workbench) : m_workbench(workbench), m_known(current()) {
    setUndoLimit(mostChanges);
    connect(&workbench, &Workbench::recipeChanged, this, &ChainUndo::record);
    connect(&workbench, &Workbench::documentChanged, this, &ChainUndo::followDocument);
}

void ChainUndo::record() {
    if (current() != m_known)
        push(new Change(*this, m_known, current()));
}

/// Values and regions that suited one image may mean nothing on another depth or size.
void ChainUndo::followDocument() {
    Shape shape = m_workbench.document().shape();
    shape.channels = 1;
    if (std::exchange(m_shape, shape) != shape || m_workbench.document().source.capture)
        clear();
    m_known = current();
}

} // namespace umatscope
