#include "gui/panels/MaxvalPanel.h"

namespace umatscope {

MaxvalPanel::MaxvalPanel(Workbench& workbench)
    : NumberControl("Maxval", ControlRole::Argument, "What BINARY and BINARY_INV write. The other types ignore it."),
      m_workbench(workbench) {
    connect(this, &NumberControl::valueChosen, this,
            [this](double value) { m_workbench.edit([&](Recipe& recipe) { recipe.maxval = value; }); });
    connect(this, &NumberControl::refused, &workbench, &Workbench::refused);
    connect(&workbench, &Workbench::recipeChanged, this, &MaxvalPanel::refresh);
    refresh();
}

void MaxvalPanel::refresh() {
    const Document& document = m_workbench.document();
    const Depth depth = document.source.depth();
    setScale(SliderScale::over(
        {std::min(0.0, document.range.lowest), std::max(defaultMaxval(depth), document.range.highest)}, depth));
    setValue(m_workbench.recipe().paramsFor(document).maxval);
}

} // namespace umatscope
