#include "gui/image/controls/ThreshPanel.h"

#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/recipe/OperationTable.h"
#include "gui/look/WidgetMakers.h"
#include <QToolButton>

namespace umatscope {

ThreshPanel::ThreshPanel(Workbench& workbench)
    : m_workbench(workbench), m_thresh(new NumberControl(selectionParameter(key::thresh))),
      m_plot(new HistogramPlot(m_thresh->slider()->inset())),
      m_logarithmic(
          makeLink("Log", "Draw the counts on a logarithmic scale, so that rare values show.", TypeSize::Small)),
      m_region(makeLink(
          "", "Limit the histogram, and so the method, to a rectangle. Shift and a drag on the image also marks one.",
          TypeSize::Small)),
      m_unzoom(makeLink("Unzoom", "Reset the histogram's zoom.", TypeSize::Small)) {
    m_logarithmic->setAccessibleName("Logarithmic histogram");
    m_logarithmic->setCheckable(true);
    QVBoxLayout* over = makeColumn(m_plot, 0);
    over->setContentsMargins(0, 1, 0, 0);
    QHBoxLayout* links = makeRow({nullptr, m_unzoom, m_region, m_logarithmic});
    links->setSpacing(0);
    over->addLayout(links);
    over->addStretch();
    m_thresh->insertAboveSlider(m_plot);
    makeColumn(this, 0)->addWidget(m_thresh);

    connect(m_unzoom, &QToolButton::clicked, this, [this] { m_workbench.zoom().set({}); });
    connect(m_region, &QToolButton::clicked, this, [this] {
        if (m_workbench.recipe().options().has(key::region))
            m_workbench.set(key::region, {});
        else
            emit regionWanted();
    });
    connect(m_plot, &HistogramPlot::zoomed, this,
            [this](double around, double factor) { m_workbench.zoom().zoom(m_workbench.stepInput(), around, factor); });
    connect(&workbench.zoom(), &HistogramZoom::changed, this, &ThreshPanel::refresh);

    connect(m_thresh, &NumberControl::chosen, this, &ThreshPanel::setThresh);
    connect(m_thresh, &NumberControl::refused, &workbench.messages(), &Messages::refuse);
    connect(m_logarithmic, &QToolButton::toggled, m_plot, &HistogramPlot::setLogarithmic);
    connect(m_plot, &HistogramPlot::picked, this, [this](double value) {
        setThresh(m_thresh->scale().valueAt(m_thresh->scale().positionOf(value)));
        m_thresh->slider()->setFocus();
    });
    connect(&workbench, &Workbench::recipeChanged, this, &ThreshPanel::refresh);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &ThreshPanel::refresh);
    refresh();
}

void ThreshPanel::setThresh(const Value& value) {
    m_workbench.set(key::thresh, value);
}

void ThreshPanel::refresh() {
    const Parameter& parameter = selectionParameter(key::thresh);
    const Value thresh = m_workbench.shownValue(parameter);
    m_region->setText(m_workbench.recipe().options().has(key::region) ? "Clear region" : "Region");
    m_thresh->display(parameter, thresh, m_workbench.zoom().narrowed(m_workbench.stepInput()));
    m_unzoom->setVisible(m_workbench.zoom().isZoomed());
    m_plot->setHistogram(m_workbench.zoom().histogram(), m_thresh->scale().range());

    const Step& selector = m_workbench.chain().selector();
    const StepInput stepInput = m_workbench.stepInput();
    Values values = selector.withDefaults(stepInput);
    values.set(key::thresh, thresh);
    m_plot->setMarks({std::get<double>(thresh)}, selectsUpToThresh(values));
    // What an edited kernel makes of a value is not known.
    if (selector.operation != &thresholdOperation()) {
        m_plot->setCurve({});
        return;
    }
    values.set(key::thresh, effectiveThresh(stepInput.shape.depth, std::get<double>(thresh)));
    values.set(key::maxval, writtenMaxval(values, stepInput.shape.depth));
    const Range maxvals = selectionParameter(key::maxval).sliderFor(stepInput);
    m_plot->setCurve(TransferCurve::of(thresholdParamsOf(values), m_thresh->scale().range(),
                                       {0, selector.values.has(key::maxval) ? maxvals.highest : 0}));
}

} // namespace umatscope
