#include "gui/kernel/KernelPanel.h"

#include "engine/base/Text.h"
#include "engine/userkernel/UserKernelRun.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/kernel/CostPanel.h"
#include "gui/kernel/FindBar.h"
#include "gui/kernel/KernelMenus.h"
#include "gui/look/WidgetMakers.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QRegularExpression>
#include <QSplitter>
#include <QVBoxLayout>

namespace umatscope {
namespace {

/// What the driver says of a kernel.
QList<Fact> limitFacts(const KernelLimits& limits) {
    return {{"work-group limit", QString::number(limits.groupLimit)},
            {"local memory", qs(byteText(limits.localBytes))},
            {"private", qs(byteText(limits.privateBytes))}};
}

} // namespace
namespace {

constexpr std::array places{Stage::Select, Stage::Prepare, Stage::Clean};

QPushButton* makeMenuButton(const QString& text, const QString& help) {
    QPushButton* button = makeButton(text, help, [] {});
    button->setMenu(new QMenu(button));
    return button;
}

} // namespace

KernelPanel::KernelPanel(Workbench& workbench, KernelDocument& document, Debugger& debugger,
                         const std::function<void()>& stop)
    : m_workbench(workbench), m_document(document), m_debugger(debugger),
      m_profiler(new Profiler(workbench, document, this)), m_output(new KernelOutputPanel(workbench, debugger)),
      m_body(new QSplitter(Qt::Vertical)), m_place(new QComboBox), m_entry(new QComboBox), m_options(new QLineEdit),
      m_timeLimit(new QDoubleSpinBox) {
    m_editor->setAccessibleName("Kernel source");
    m_editor->setPlainText(document.text());
    auto* text = new QWidget;
    QVBoxLayout* column = makeColumn(text, 3);
    column->addWidget(m_editor, 1);
    column->addWidget(new FindBar(*m_editor, this));
    QLayout* toolbar = makeToolbar(stop);
    m_body->addWidget(text);
    m_body->addWidget(makeSide());
    m_output->setMinimumHeight(90);
    m_body->setChildrenCollapsible(false);
    auto* layout = makePageLayout(this);
    layout->addLayout(toolbar);
    layout->addWidget(m_body, 1);
    setFocusProxy(m_editor);
    m_body->setStretchFactor(0, 1);
    m_body->setSizes({480, 90});

    connect(m_editor, &QPlainTextEdit::textChanged, this, [this] { m_document.setText(m_editor->toPlainText()); });
    connect(m_output, &KernelOutputPanel::problemsChanged, m_editor, &CodeEditor::markProblems);
    connect(m_output, &KernelOutputPanel::problemPicked, this, [this](const BuildProblem& problem) {
        if (problem.line > 0) {
            m_editor->goTo(problem.line, problem.column);
            m_editor->setFocus();
        }
    });
    connect(m_output, &KernelOutputPanel::roomWanted, this, [this] {
        if (const int wanted = m_body->height() / 3; isVisible() && m_body->sizes().last() < wanted)
            m_body->setSizes({m_body->height() - wanted, wanted});
    });
    connect(m_editor, &CodeEditor::pointedAt, &debugger, [&debugger](int line, const QString& expression) {
        debugger.probe(parseProbe(std::to_string(line) + ':' + expression.toStdString()));
    });
    connect(&debugger, &Debugger::lookChanged, this, &KernelPanel::showNotes);
    connect(m_profiler, &Profiler::changed, this, &KernelPanel::showNotes);
    connect(&document, &KernelDocument::replaced, this, &KernelPanel::showText);
    connect(&document, &KernelDocument::switched, this, [this] {
        m_editor->document()->clearUndoRedoStacks();
        m_editor->goTo(1, 1);
    });
    connect(
        &document, &KernelDocument::wantsAttention, this,
        [this] {
            const QTextCursor start = m_editor->document()->find(
                QRegularExpression("void\\s+" + QRegularExpression::escape(m_document.entry()) + "\\s*\\("));
            m_editor->goTo(start.blockNumber() + 1, 1);
        },
        Qt::QueuedConnection);
    connect(&document, &KernelDocument::stateChanged, this, &KernelPanel::showState);
    connect(&workbench, &Workbench::recipeChanged, this, &KernelPanel::showState);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &KernelPanel::showState);
    showText();
    showState();
}

QLayout* KernelPanel::makeToolbar(const std::function<void()>& stop) {
    QPushButton* kernel =
        makeMenuButton("Source", "Start, open or save a kernel, choose an example, or copy the code for OpenCV.");
    fillKernelMenu(kernel->menu(), m_editor, m_workbench, m_document);
    m_probe = makeButton(
        "Probe",
        "Point at a name or select an expression, and the picture shows its value in every work-item (Ctrl+P).", [] {});
    m_probe->setCheckable(true);
    connect(m_probe, &QPushButton::toggled, this, [this](bool isOn) {
        if (isOn && !m_document.isInChain())
            m_document.run();
        m_debugger.probe({});
        m_editor->setPointing(isOn);
        showState();
    });
    m_cost = makeButton("Cost", "Show how often each line runs, and why the kernel takes its time (Shift+F6).", [] {});
    m_cost->setCheckable(true);
    return makeRow(
        {makeButton("Run", "Build this text and run it with the current sliders (Ctrl+Enter).",
                    [this] { m_document.run(); }),
         makeButton("Check", "Look for stray reads and writes, overflows, races and more, in every work-item (F6).",
                    [this] { m_debugger.check(); }),
         m_probe, m_cost, makeButton("Stop", "End a kernel that hangs (Ctrl+.).", stop), kernel, nullptr, m_entry,
         m_place});
}

void KernelPanel::addBar(QWidget* bar) {
    qobject_cast<QBoxLayout*>(layout())->insertWidget(1, bar);
}

void KernelPanel::toggleProbing() {
    m_probe->toggle();
}

void KernelPanel::toggleCost() {
    m_cost->toggle();
}

void KernelPanel::endProbing() {
    m_cost->setChecked(false);
    m_probe->setChecked(false);
    m_debugger.lookAway();
}

QWidget* KernelPanel::makeSide() {
    m_state->setObjectName("kernel state");
    m_state->setQuiet(true);
    m_limits->setObjectName("kernel limits");
    m_limits->setQuiet(true);
    m_limits->setToolTip("What the driver says of this kernel.");
    m_place->setAccessibleName("Place in the chain");
    m_place->addItems({"In place of the threshold", "Before the threshold", "After the threshold"});
    m_entry->setAccessibleName("Entry");
    m_entry->setToolTip("The source has several kernels. Choose the one to run.");
    m_entry->setPlaceholderText("Choose a kernel");
    m_entry->setFixedWidth(140);
    m_options->setAccessibleName("Extra build options");
    m_options->setPlaceholderText("Extra build options, such as -D N=4");
    m_timeLimit->setAccessibleName("Time limit");
    m_timeLimit->setToolTip("A launch that takes longer is stopped. It applies from the next Run.");
    m_timeLimit->setRange(0.1, 3600);
    m_timeLimit->setDecimals(1);
    m_timeLimit->setPrefix("Limit ");
    m_timeLimit->setSuffix(" s");
    connect(m_place, &QComboBox::activated, this, [this](int row) { m_document.setPlace(places.at(row)); });
    connect(m_entry, &QComboBox::textActivated, &m_document, &KernelDocument::setEntry);
    connect(m_options, &QLineEdit::textEdited, &m_document, &KernelDocument::setOptions);
    connect(m_options, &QLineEdit::returnPressed, &m_document, &KernelDocument::run);
    connect(m_timeLimit, &QDoubleSpinBox::valueChanged, &m_document, &KernelDocument::setTimeLimit);

    auto* options = new QWidget;
    QVBoxLayout* page = makeColumn(options, spacing::gap);
    page->addLayout(makeRow({m_options, m_timeLimit}));
    page->addWidget(m_limits);
    page->addStretch();
    m_output->addTab(options, "Options");
    auto* costs = new CostPanel(*m_profiler);
    m_output->setTabVisible(m_output->insertTab(1, costs, "Cost"), false);
    connect(costs, &CostPanel::linePicked, m_editor, [this](int line) { m_editor->goTo(line, 1); });
    connect(m_cost, &QPushButton::toggled, this, [this, costs](bool isOn) {
        if (isOn && !m_document.isInChain())
            m_document.run();
        m_output->setCurrentIndex(0);
        m_output->setTabVisible(m_output->indexOf(costs), isOn);
        if (isOn) {
            m_debugger.lookAway();
            m_output->setCurrentWidget(costs);
            emit m_output->roomWanted();
        }
        m_profiler->setOn(isOn);
    });

    auto* side = new QWidget;
    QVBoxLayout* layout = makeColumn(side, 4);
    layout->addWidget(m_state);

    layout->addWidget(m_output, 1);
    return side;
}

void KernelPanel::showText() {
    if (m_editor->toPlainText() != m_document.text())
        m_editor->replaceText(QString(m_document.text()));
    m_options->setText(m_document.options());
    m_timeLimit->setValue(m_document.timeLimit());
    m_output->showProblems({});
}

/// The values of a clicked pixel go before the costs.
void KernelPanel::showNotes() {
    const FollowedItem* followed = m_debugger.followed();
    const std::vector<KernelCost>& costs = m_profiler->costs();
    m_editor->setNotes(followed != nullptr ? sideNotesOf(followed->notes) : sideNotesOf(costs));
    m_editor->dimLines(costs.empty() ? std::vector<int>() : costs.front().skippedLines);
    showState();
}

QString KernelPanel::stateText() const {
    const Chain& chain = m_workbench.chain();
    if (m_workbench.awaitsRun())
        return "Nothing has run yet. Ctrl+Enter runs this text.";
    if (m_debugger.followed() != nullptr)
        return "Beside each line is what work-item " + qs(itemText(m_debugger.followed()->item)) +
               " had there. Esc ends that.";
    if (!m_profiler->costs().empty())
        return "Beside each line is how often it runs in each work-item. Esc ends that.";
    if (m_probe->isChecked())
        return "Point at a name, or select an expression. Esc ends that.";
    if (chain.takesSource() && m_workbench.runs().isStale())
        return "The run failed. Ctrl+Enter runs this text.";
    if (const Report& report = m_workbench.report(); chain.takesSource())
        return !m_document.isInChain() || report.userKernel() == nullptr
                   ? "Your kernel runs. Ctrl+Enter runs this text."
                   : verdictOf(report) + " in " + durationText(report.trace.ms) +
                         ". Click a pixel to see its values beside the lines.";
    return chain.selector().operation == &thresholdOperation()
               ? "The built-in kernel runs. Ctrl+Enter runs this text."
               : "A " + qs(chain.selector().operation->title).toLower() + " runs. Ctrl+Enter runs this text instead.";
}

void KernelPanel::showState() {
    const QString file = m_document.path().isEmpty() ? "" : QFileInfo(m_document.path()).fileName() + ". ";
    m_state->setText(file + (m_document.isModified() ? "Unsaved. " : "") + stateText());
    const bool hasCapture = m_workbench.document().source.capture != nullptr;
    m_place->setHidden(hasCapture);
    m_place->setCurrentIndex(static_cast<int>(std::ranges::find(places, m_document.place()) - places.begin()));
    if (const QStringList& names = m_document.kernelNames(); std::exchange(m_listedNames, names) != names) {
        m_entry->clear();
        m_entry->addItems(names);
    }
    m_entry->setVisible(m_entry->count() > 1 && (hasCapture || !m_document.hasPasses()));
    m_entry->setCurrentIndex(m_entry->findText(m_document.entry()));

    const StepReport* done = m_workbench.report().userKernel();
    QStringList limits;
    for (const Fact& fact : done != nullptr ? limitFacts(UserKernelRun::of(*done)->found.limits) : QList<Fact>())
        limits << fact.name + ' ' + fact.value;
    m_limits->setText(sentence(limits.join(", ")));
    m_limits->setVisible(!limits.isEmpty());
}

} // namespace umatscope
