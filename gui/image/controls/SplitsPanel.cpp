#include "gui/image/controls/SplitsPanel.h"

#include "gui/core/Format.h"
#include "gui/image/controls/HistogramPlot.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QVBoxLayout>

namespace umatscope {

SplitsPanel::SplitsPanel(Workbench& workbench, const Parameter& parameter) {
    auto* plot = new HistogramPlot(1);
    plot->setAccessibleName("Histogram of the classes");
    plot->setToolTip("How many samples have each value, and where the classes meet.");
    plot->unsetCursor();
    Label* text = Label::paragraph();
    text->setObjectName(qs(parameter.name));
    makeColumn(this, 2)->addWidget(plot);
    layout()->addWidget(text);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, [&workbench, &parameter, plot, text] {
        const Report& report = workbench.report();
        const NumberList thresholds = report.selection().find<NumberList>(parameter.name).value_or(NumberList());
        QStringList numbers;
        for (const double thresh : thresholds)
            numbers << sampleText(thresh, report.selected.shape.depth);
        plot->setHistogram(thresholds.empty() ? nullptr : report.histogram, report.selected.range);
        plot->setMarks(thresholds);
        text->setText(qs(parameter.title) + ": " + numbers.join("; "));
    });
}

} // namespace umatscope
