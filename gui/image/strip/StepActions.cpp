#include "gui/image/strip/StepActions.h"

#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"

#include <QMenu>

namespace umatscope {
namespace {

/// Gives the step's new entry.
std::size_t moved(Chain& chain, std::size_t entry, std::size_t to) {
    const Stage stage = chain.row.at(entry).operation->stage;
    to = std::clamp(to, chain.firstOf(stage), chain.firstOf(stage) + chain.list(stage).size() - 1);
    for (; entry != to; entry < to ? ++entry : --entry)
        std::swap(chain.row[entry], chain.row[entry < to ? entry + 1 : entry - 1]);
    return entry;
}

/// Gives the step's entry. A step that was asked for on the other side of the threshold goes behind those of its stage.
std::size_t addAfter(Recipe& recipe, const Operation& operation, std::optional<std::size_t> card) {
    if (operation.stage == Stage::Measure) {
        recipe.setMeasuring(true);
        return recipe.chain.row.size() - 1;
    }
    const bool isAskedBeforeSelection = !card || recipe.chain.row.at(*card).operation->stage == Stage::Prepare;
    const std::size_t last = recipe.add({&operation});
    return isAskedBeforeSelection == (operation.stage == Stage::Prepare)
               ? moved(recipe.chain, last, card ? *card + 1 : 0)
               : last;
}

} // namespace

StepActions::StepActions(Workbench& workbench)
    : m_workbench(workbench), m_switch(make("Step is o&n", "Ctrl+T",
                                            [this](std::size_t entry) {
                                                m_workbench.edit([&](Recipe& recipe) {
                                                    recipe.chain.row[entry].isOn = !recipe.chain.row[entry].isOn;
                                                });
                                            })),
      m_earlier(make("Move step &earlier", "Ctrl+Shift+Left", [this](std::size_t entry) { move(entry, entry - 1); })),
      m_later(make("Move step &later", "Ctrl+Shift+Right", [this](std::size_t entry) { move(entry, entry + 1); })),
      m_remove(make("Remo&ve step", "Delete", [this](std::size_t entry) {
          m_workbench.edit([&](Recipe& recipe) {
              recipe.chain.row.erase(recipe.chain.row.begin() + static_cast<std::ptrdiff_t>(entry));
          });
      })) {
    m_switch->setCheckable(true);
    connect(&workbench, &Workbench::recipeChanged, this, &StepActions::refresh);
    connect(&workbench, &Workbench::selectionChanged, this, &StepActions::refresh);
}

QAction* StepActions::make(const QString& text, const QString& keys,
                           const std::function<void(std::size_t entry)>& act) {
    auto* action = new QAction(text, this);
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, [this, act] { act(m_workbench.selected().value()); });
    return action;
}

void StepActions::fill(QMenu* menu) {
    m_ofImages << menu->addAction("&Add a step…", QKeySequence("Ctrl+K"), this, &StepActions::offerWanted);
    menu->addActions(ofSelected());
    menu->addAction("Select the step be&fore", QKeySequence("Ctrl+Left"), this, [this] { selectNeighbour(-1); });
    menu->addAction("Select the step af&ter", QKeySequence("Ctrl+Right"), this, [this] { selectNeighbour(1); });
    refresh();
}

void StepActions::refresh() {
    const std::vector<Step>& row = m_workbench.chain().row;
    const std::optional<std::size_t> entry = m_workbench.selected();
    const Operation* operation = entry ? row[*entry].operation : nullptr;
    const bool isListed = operation != nullptr && operation->isListed();
    const auto isAlike = [&](std::size_t other) {
        return other < row.size() && row[other].operation->stage == operation->stage;
    };
    m_switch->setEnabled(isListed);
    m_switch->setChecked(!isListed || row[*entry].isOn);
    m_earlier->setEnabled(isListed && isAlike(*entry - 1));
    m_later->setEnabled(isListed && isAlike(*entry + 1));
    m_remove->setEnabled(isListed || (operation != nullptr && operation->stage == Stage::Measure));
    for (QAction* action : std::as_const(m_ofImages))
        action->setVisible(!m_workbench.document().source.capture);
}

std::vector<std::optional<std::size_t>> StepActions::cards() const {
    std::vector<std::optional<std::size_t>> entries{std::nullopt};
    for (std::size_t entry = 0; entry < m_workbench.chain().row.size(); ++entry) {
        if (m_workbench.chain().row[entry].operation->stage != Stage::Choose)
            entries.emplace_back(entry);
    }
    return entries;
}

void StepActions::selectNeighbour(int direction) {
    const std::vector all = cards();
    const std::ptrdiff_t place = std::ranges::find(all, m_workbench.selected()) - all.begin() + direction;
    m_workbench.select(all[std::clamp<std::ptrdiff_t>(place, 0, std::ssize(all) - 1)]);
}

Chain StepActions::chainWith(const Operation& operation, std::optional<std::size_t> card) const {
    Recipe recipe = m_workbench.recipe();
    addAfter(recipe, operation, card);
    return recipe.chain;
}

void StepActions::add(const Operation& operation, std::optional<std::size_t> card) {
    if (operation.takesSource()) {
        emit userKernelWanted(operation.stage);
        return;
    }
    std::size_t entry = 0;
    m_workbench.edit([&](Recipe& recipe) { entry = addAfter(recipe, operation, card); });
    m_workbench.select(entry);
    if (operation.stage == Stage::Measure)
        emit countingAdded();
}

void StepActions::move(std::size_t entry, std::size_t to) {
    m_workbench.edit([&](Recipe& recipe) { entry = moved(recipe.chain, entry, to); });
    m_workbench.select(entry);
}

} // namespace umatscope
