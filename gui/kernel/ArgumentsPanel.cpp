#include "gui/kernel/ArgumentsPanel.h"

#include "engine/userkernel/Passes.h"
#include "engine/userkernel/UserKernelRun.h"
#include "gui/core/Format.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QGridLayout>
#include <QInputDialog>
#include <QMenu>
#include <QPointer>
#include <QScrollArea>
#include <QToolButton>

namespace umatscope {
namespace {

constexpr int rowHeight = 20;
constexpr int mostShownRows = 6;
constexpr std::size_t numbersInARow = 3;

QString plainTitle(const std::string& text) {
    return qs(text).replace('&', "&&");
}

/// The first pass that waits for its weights, or else the chosen one.
const BoundPass& shownPassOf(const KernelPlan& plan, std::size_t chosen) {
    const auto asking = std::ranges::find_if(plan.passes, &BoundPass::lacksWeights);
    return asking != plan.passes.end() ? *asking : plan.passes.at(chosen);
}

} // namespace

ArgumentsPanel::ArgumentsPanel(Workbench& workbench, KernelDocument& document, Debugger& debugger)
    : m_workbench(workbench), m_document(document), m_passes(new PassBar(workbench, debugger)),
      m_table(new QScrollArea) {
    m_table->setAccessibleName("Arguments");
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setWidgetResizable(true);
    m_table->setFocusPolicy(Qt::NoFocus);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QVBoxLayout* column = makeColumn(this, 4);
    column->setContentsMargins(spacing::margin, 4, spacing::margin, 0);
    QToolButton* fold = makeLink("Hide", "Give the picture the room of this table, or show the table again.");
    fold->setAccessibleName("Fold the arguments");
    connect(fold, &QToolButton::clicked, this, [this, fold] {
        m_table->setHidden(!m_table->isHidden());
        fold->setText(m_table->isHidden() ? "Show" : "Hide");
    });
    column->addLayout(makeRow({Label::section("Arguments"), fold, nullptr, m_passes}));
    column->addWidget(m_table);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &ArgumentsPanel::followOutcome);
    connect(&workbench.runs(), &Runs::failed, this, &ArgumentsPanel::followFailure);
    connect(m_passes, &PassBar::chosen, this, [this] { display(m_plan); });
    hide();
}

void ArgumentsPanel::followOutcome() {
    if (m_workbench.runs().isStale())
        return;
    const StepReport* done = m_workbench.report().userKernel();
    m_passes->showTimes(done);
    display(done != nullptr ? std::optional(UserKernelRun::of(*done)->plan) : std::nullopt);
}

void ArgumentsPanel::followFailure(const Failure& failure) {
    m_passes->showTimes(nullptr);
    if (!m_workbench.chain().takesSource() || !failure.details.buildLog.empty())
        return;
    const auto show = [panel = QPointer(this), chain = m_workbench.chain()](const std::optional<KernelPlan>& plan) {
        if (panel && panel->m_workbench.chain() == chain)
            panel->display(plan);
    };
    m_workbench.worker().postStep({[show, request = m_workbench.request()](Engine& engine) {
                                       return [show, plan = boundPlanOf(engine, request)] { show(plan); };
                                   },
                                   [show](const Failure&) { show({}); }});
}

void ArgumentsPanel::display(std::optional<KernelPlan> plan) {
    m_plan = plan && plan->kind == KernelPlan::Kind::Bound && !plan->passes.empty() ? std::move(plan) : std::nullopt;
    const bool hasQuestion = m_plan && shownPassOf(*m_plan, 0).lacksWeights();
    m_passes->display(m_plan && !hasQuestion ? m_plan->passes : std::vector<BoundPass>());
    const std::vector<ArgumentRow> before = std::exchange(
        m_rows, m_plan ? argumentRowsOf(*m_plan, shownPassOf(*m_plan, m_passes->pass())) : std::vector<ArgumentRow>());
    const auto formOf = [](const ArgumentRow& row) {
        return std::tuple(row.names, row.isNumber, row.isQuestion, row.line.empty());
    };
    if (!std::ranges::equal(before, m_rows, {}, formOf, formOf))
        rebuild();
    for (std::size_t row = 0; row < m_rows.size(); ++row)
        m_values[row]->setText(plainTitle(m_rows[row].text) + " ▾");
    setHidden(m_rows.empty());
}

void ArgumentsPanel::rebuild() {
    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page, 0);
    m_values.clear();
    for (std::size_t row = 0; row < m_rows.size();) {
        QStringList names;
        QList<QWidget*> values;
        for (const std::size_t first = row;
             row < m_rows.size() &&
             (row == first || (m_rows[first].isNumber && m_rows[row].isNumber && row < first + numbersInARow));
             ++row) {
            names << qs(m_rows[row].names);
            values << makeValue(row);
        }
        Label* label = Label::figures();
        label->setText(names.join(", "));
        label->setMinimumWidth(40);
        label->setFixedHeight(rowHeight);
        label->setTone(m_rows[row - 1].isQuestion ? std::optional(Tone::Failed) : std::nullopt);
        label->setQuiet(!m_rows[row - 1].isQuestion);
        QHBoxLayout* line = makeRow(QList<QWidget*>{label} + values);
        line->setStretch(0, 1);
        column->addLayout(line);
    }
    m_table->setFixedHeight(rowHeight * std::min(mostShownRows, column->count()));
    if (QWidget* old = m_table->takeWidget())
        old->deleteLater();
    m_table->setWidget(page);
    const auto question = std::ranges::find(m_rows, true, &ArgumentRow::isQuestion);
    if (question != m_rows.end())
        m_table->ensureWidgetVisible(m_values.at(question - m_rows.begin()));
}

QWidget* ArgumentsPanel::makeValue(std::size_t row) {
    QToolButton* button = makeLink("", "Choose what it gets. That writes a line into the kernel's text.");
    button->setAccessibleName("Argument " + qs(m_rows[row].names));
    button->setFixedHeight(rowHeight);
    button->setEnabled(!m_rows[row].line.empty() || !m_rows[row].corrections.empty());
    connect(button, &QToolButton::clicked, this, [this, row, button] { offerChoices(row, button); });
    return m_values.emplace_back(button);
}

void ArgumentsPanel::offerChoices(std::size_t row, QWidget* button) {
    const ArgumentRow& shown = m_rows.at(row);
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const Correction& correction : shown.corrections)
        menu->addAction(plainTitle(correction.title), this, [this, lines = correction.lines] { correct(lines); });
    if (!shown.line.empty())
        menu->addAction(shown.line.ends_with('}') ? "Typed numbers…" : "Type the line…", this,
                        [this, shown] { askForLine(shown); });
    menu->popup(button->mapToGlobal(QPoint(button->width() - menu->sizeHint().width(), button->height())));
}

void ArgumentsPanel::askForLine(const ArgumentRow& row) {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("A line for the kernel");
    dialog->setLabelText("This follows \"// umat:\". A formula can use width, height, channels, sliders and defines.");
    dialog->setTextValue(qs(row.line));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& line) {
        if (!line.trimmed().isEmpty())
            correct({line.simplified().toStdString()});
    });
    dialog->open();
}

void ArgumentsPanel::correct(const std::vector<std::string>& lines) {
    if (m_plan)
        m_document.rewrite(
            qs(corrected(m_document.text().toStdString(), *m_plan, shownPassOf(*m_plan, m_passes->pass()), lines)));
}

} // namespace umatscope
