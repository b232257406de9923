#include "gui/panels/LaunchPanel.h"

#include <QBoxLayout>

namespace umatscope {

LaunchPanel::LaunchPanel(Workbench& workbench)
    : m_workbench(workbench),
      m_stride(new NumberControl("Stride", ControlRole::BuildOption,
                                 "Rows for each work-item. It changes the speed and never the result.")) {
    m_stride->setScale(SliderScale::whole(1, maxStride));
    m_stride->setRule([](double value) { return value >= 1 && value <= maxStride && value == std::floor(value); },
                      "a whole number from 1 to 64");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_stride);

    connect(m_stride, &NumberControl::valueChosen, this, [this](double value) {
        m_workbench.edit([&](Recipe& recipe) { recipe.launch.stride = static_cast<int>(value); });
    });
    connect(m_stride, &NumberControl::refused, &workbench, &Workbench::refused);
    connect(&workbench, &Workbench::recipeChanged, this, &LaunchPanel::refresh);
    connect(&workbench, &Workbench::outcomeChanged, this, &LaunchPanel::refresh);
    refresh();
}

void LaunchPanel::refresh() {
    m_stride->setValue(m_workbench.recipe().launch.over(m_workbench.outcome().report.config).stride);
}

} // namespace umatscope
