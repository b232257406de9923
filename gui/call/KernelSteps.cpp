#include "gui/call/KernelSteps.h"

#include "gui/call/ReportFacts.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QVBoxLayout>

namespace umatscope {

KernelSteps::KernelSteps(QWidget* beside) {
    m_key->setFont(codeFont(TypeSize::Small));
    m_key->setToolTip("The source, these options and the device make the key. Only a key that is new compiles.");
    QVBoxLayout* layout = makeColumn(this, 0);
    Label* heading = Label::section("1  Compile");
    heading->setFixedHeight(spacing::controlHeight);
    layout->addLayout(makeRow({heading, nullptr, beside}));
    layout->addWidget(m_options);
    layout->addWidget(m_key);
    addSection(layout, "2  Arguments",
               "They are set for each run and are no part of the key. The threshold's cols counts vectors.",
               {m_arguments});
    addSection(layout, "3  Run",
               "The global size counts work-items, and the local size those of a group. The threshold's work-item "
               "handles one vector in each of STRIDE_SIZE rows.",
               {m_launch});
}

void KernelSteps::display(const Lookup& lookup, const QList<Fact>& key, const QList<Fact>& arguments,
                          const QList<Fact>& launch) {
    m_options->setFacts(optionFacts(lookup));
    m_options->setToolTip(asRichText(shortened(m_options->text(), 2000)));
    m_key->setFacts(key);
    m_arguments->setFacts(arguments);
    m_launch->setFacts(launch);
}

} // namespace umatscope
