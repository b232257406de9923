#include "gui/kernel/CostPanel.h"

#include "engine/base/Text.h"
#include "engine/userkernel/source/LinesText.h"
#include "gui/core/Format.h"
#include "gui/kernel/SideNotes.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QBoxLayout>
#include <QToolButton>

namespace umatscope {
namespace {

Label* makeRemark(const QString& text) {
    Label* label = Label::paragraph(text);
    label->setQuiet(true);
    return label;
}

QLayout* makeHeadline(const KernelCost& cost, bool namesKernel) {
    auto* time = new Label(durationText(cost.ms));
    time->setObjectName("kernel time");
    time->setFont(fontOf(TypeSize::Verdict, true));
    Label* summary = makeRemark((namesKernel ? "for " + qs(cost.kernel) + ' ' : "") + qs(cost.summary()));
    summary->setAlignment(Qt::AlignVCenter);
    QHBoxLayout* row = makeRow({time, summary});
    row->setStretchFactor(summary, 1);
    return row;
}

} // namespace

CostPanel::CostPanel(const Profiler& profiler) : m_profiler(profiler) {
    setAccessibleName("Cost of the kernel");
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&profiler, &Profiler::changed, this, &CostPanel::fill);
}

QWidget* CostPanel::makeCard(const CostFinding& first, const KernelCost& cost) {
    std::set<int> lines;
    for (const CostFinding& finding : cost.findings) {
        if (finding.kind == first.kind && finding.line > 0)
            lines.insert(finding.line);
    }
    auto* card = new QWidget;
    QPalette colours = palette();
    colours.setColor(QPalette::Window, colourOf(Surface::Raised, colours));
    card->setPalette(colours);
    card->setAutoFillBackground(true);
    QWidget* title = nullptr;
    if (lines.empty()) {
        title = Label::legend(first.kind == CostFinding::Kind::AtTheLimit ? "At the limit" : "The launch",
                              toneOfFinding(first, cost));
    } else {
        auto* link = new QToolButton;
        link->setText(qs(linesText(lines, "Line")));
        link->setToolTip("Go to that line.");
        link->setAutoRaise(true);
        colours.setColor(QPalette::ButtonText, colourOf(toneOfFinding(first, cost), colours));
        link->setPalette(colours);
        connect(link, &QToolButton::clicked, this, [this, line = first.line] { emit linePicked(line); });
        title = link;
    }
    title->setFont(fontOf(TypeSize::Body, true));
    Label* text = Label::paragraph(qs(first.text + ' ' + first.remedy));
    text->setObjectName("cost finding");
    text->setAlignment(Qt::AlignVCenter);
    QHBoxLayout* row = makeRow({title, text});
    row->setStretchFactor(text, 1);
    row->setContentsMargins(spacing::gap, 3, spacing::gap, 3);
    card->setLayout(row);
    return card;
}

void CostPanel::fill() {
    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page, 4);
    if (m_profiler.costs().empty())
        column->addWidget(makeRemark(m_profiler.failure().isEmpty() ? "Measuring…" : m_profiler.failure()));
    for (const KernelCost& cost : m_profiler.costs()) {
        column->addLayout(makeHeadline(cost, m_profiler.costs().size() > 1));
        for (std::set<CostFinding::Kind> shown; const CostFinding& finding : cost.findings) {
            if (shown.insert(finding.kind).second)
                column->addWidget(makeCard(finding, cost));
        }
        if (cost.findings.empty())
            column->addWidget(Label::paragraph(qs(cost.withoutFindings())));
        column->addWidget(makeRemark(qs(trimmed(cost.sampleText() + ' ' + join(cost.leftOut, " ")))));
    }
    column->addStretch();
    setWidget(page);
}

} // namespace umatscope
