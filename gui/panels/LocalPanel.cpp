#include "gui/panels/LocalPanel.h"

#include <QBoxLayout>

namespace umatscope {

LocalPanel::LocalPanel(Workbench& workbench)
    : m_workbench(workbench),
      m_window(new NumberControl("Window", ControlRole::Argument,
                                 "The side of the square around each pixel. Make it wider than the strokes to keep.")),
      m_offset(new NumberControl("Offset", ControlRole::Argument,
                                 "It is subtracted from the local mean. A few levels keep even areas clean.")),
      m_k(new NumberControl("k", ControlRole::Argument, "The weight of the local standard deviation.")) {
    m_window->setScale(SliderScale::whole(3, 301, 2));
    m_window->setRule(isValidWindow, "an odd number from 3 to 65535");
    m_k->setScale(SliderScale::over({-1, 1}, Depth::F64));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    for (NumberControl* control : {m_window, m_offset, m_k}) {
        layout->addWidget(control);
        connect(control, &NumberControl::refused, &workbench, &Workbench::refused);
    }
    connect(m_window, &NumberControl::valueChosen, this, [this](double value) {
        m_workbench.edit([&](Recipe& recipe) { recipe.local.window = static_cast<int>(value); });
    });
    connect(m_offset, &NumberControl::valueChosen, this,
            [this](double value) { m_workbench.edit([&](Recipe& recipe) { recipe.local.offset = value; }); });
    connect(m_k, &NumberControl::valueChosen, this,
            [this](double value) { m_workbench.edit([&](Recipe& recipe) { recipe.local.k = value; }); });
    connect(&workbench, &Workbench::recipeChanged, this, &LocalPanel::refresh);
    hide();
}

void LocalPanel::refresh() {
    const Recipe& recipe = m_workbench.recipe();
    const Document& document = m_workbench.document();
    const double quarter = document.range.highest / 4 - document.range.lowest / 4;
    m_offset->setScale(SliderScale::over({-quarter, quarter}, document.source.depth()));
    m_window->setValue(recipe.local.window);
    m_offset->setValue(recipe.local.offset);
    m_k->setValue(recipe.local.k);
    m_offset->setHidden(usesSpread(recipe.local.method));
    m_k->setHidden(!usesSpread(recipe.local.method));
    setHidden(!recipe.isLocal);
}

} // namespace umatscope
