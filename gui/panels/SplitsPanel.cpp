#include "gui/panels/SplitsPanel.h"

#include "gui/support/Format.h"
#include "gui/widgets/HistogramPlot.h"
#include "gui/widgets/Label.h"
#include "gui/widgets/Parts.h"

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
