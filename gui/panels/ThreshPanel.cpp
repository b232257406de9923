#include "gui/panels/ThreshPanel.h"

#include "gui/widgets/Parts.h"

namespace umatscope {

ThreshPanel::ThreshPanel(Workbench& workbench)
    : m_workbench(workbench),
      m_thresh(new NumberControl("Thresh", ControlRole::Argument, "Pixels are compared with this value.")),
      m_plot(new HistogramPlot(m_thresh->slider()->inset())),
      m_logarithmic(makeCheckBox("Log", "Draw the counts on a logarithmic scale, so that rare values show.")),
      m_region(makeButton(
          "", "Limit the histogram, and so the method, to a rectangle. Shift and a drag on the image also marks one.",
          [this] {
              if (m_workbench.recipe().region)
                  m_workbench.edit([](Recipe& recipe) { recipe.region.reset(); });
              else
                  emit regionWanted();
          })) {
    m_logarithmic->setAccessibleName("Logarithmic histogram");

    m_thresh->insertAboveSlider(m_plot);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_thresh);
    layout->addLayout(makeRow({m_region, nullptr, m_logarithmic}));

    connect(m_thresh, &NumberControl::valueChosen, this, &ThreshPanel::setThresh);
    connect(m_thresh, &NumberControl::refused, &workbench, &Workbench::refused);
    connect(m_logarithmic, &QCheckBox::toggled, m_plot, &HistogramPlot::setLogarithmic);
    connect(m_plot, &HistogramPlot::picked, this, [this](double value) {
        setThresh(m_thresh->scale().valueAt(m_thresh->scale().positionOf(value)));
        m_thresh->slider()->setFocus();
    });
    connect(&workbench, &Workbench::recipeChanged, this, &ThreshPanel::refresh);
    connect(&workbench, &Workbench::outcomeChanged, this, &ThreshPanel::refresh);
    refresh();
}

void ThreshPanel::setThresh(double value) {
    m_workbench.edit([&](Recipe& recipe) {
        recipe.thresh = value;
        recipe.method = nullptr;
    });
}

void ThreshPanel::refresh() {
    const Document& document = m_workbench.document();
    const double thresh = m_workbench.shownThresh();
    if (parentWidget() != nullptr)
        setHidden(m_workbench.recipe().isLocal);
    m_region->setText(m_workbench.recipe().region ? "Clear region" : "Mark region");
    m_thresh->setScale(SliderScale::over(document.range, document.source.depth()));
    m_thresh->setValue(thresh);
    m_plot->setHistogram(m_workbench.outcome().report.histogram, m_thresh->scale().range());
    m_plot->setThresh(thresh);
}

} // namespace umatscope
