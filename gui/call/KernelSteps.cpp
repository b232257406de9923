#include "gui/call/KernelSteps.h"

#include "gui/call/ReportFacts.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QVBoxLayout>

namespace umatscope {

KernelSteps::KernelSteps(QWidget* beside) {
    QVBoxLayout* layout = makeColumn(this, 0);
    Label* heading = Label::section("1  Compile");
    heading->setFixedHeight(spacing::controlHeight);
    layout->addLayout(makeRow({heading, nullptr, beside}));
    layout->addWidget(m_options);
    addSection(layout, "2  Arguments",
               "The arguments are set for each run, so changing one never compiles. Click to see them all.",
               {m_arguments});
    addSection(layout, "3  Run",
               "Work-items run in groups of the local size. The global size is rounded up to whole groups, and the "
               "work-items beyond the image return at once.",
               {m_launch});
}

void KernelSteps::display(const Lookup& lookup, const std::vector<Argument>& arguments, const QList<Fact>& sizes) {
    m_options->setFacts(optionFacts(lookup));
    const QString key = lookup.key.empty()
                            ? ""
                            : "\n\nThe source, these options and the device make the cache's key:\n" + qs(lookup.key);
    m_options->setToolTip(asRichText(shortened(m_options->text(), 2000) + key));
    m_arguments->display(arguments);
    m_launch->setFacts(sizes);
}

} // namespace umatscope
