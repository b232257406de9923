#include "gui/panels/ClassesPanel.h"

#include "gui/support/Format.h"
#include "gui/widgets/HistogramPlot.h"
#include "gui/widgets/Label.h"
#include "gui/widgets/Parts.h"

#include <QVBoxLayout>

namespace umatscope {

ClassesPanel::ClassesPanel(Workbench& workbench) {
    auto* plot = new HistogramPlot(1);
    plot->setAccessibleName("Histogram of the classes");
    plot->setToolTip("How many samples have each value, and where the classes meet.");
    plot->unsetCursor();
    Label* text = Label::paragraph();
    text->setObjectName("thresholds");
    makeColumn(this, 2)->addWidget(plot);
    layout()->addWidget(text);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, [&workbench, plot, text] {
        const Report& report = workbench.report();
        const NumberList thresholds = report.selection().find<NumberList>("thresholds").value_or(NumberList());
        QStringList numbers;
        for (const double thresh : thresholds)
            numbers << sampleText(thresh, report.selected.shape.depth);
        plot->setHistogram(thresholds.empty() ? nullptr : report.histogram, report.selected.range);
        plot->setMarks(thresholds);
        text->setText("Thresholds: " + numbers.join("; "));
    });
}

} // namespace umatscope
