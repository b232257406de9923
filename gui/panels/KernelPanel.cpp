#include "gui/panels/KernelPanel.h"

#include "gui/support/Format.h"
#include "gui/widgets/Parts.h"

#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QSplitter>

namespace umatscope {
namespace {

const char* const kernelFilter = "OpenCL C (*.cl);;All files (*)";

} // namespace

KernelPanel::KernelPanel(Workbench& workbench, KernelDocument& document, const std::function<void()>& stop)
    : m_workbench(workbench), m_document(document), m_options(new QLineEdit), m_timeLimit(new QDoubleSpinBox),
      m_list(new QListWidget) {
    m_editor->setAccessibleName("Kernel source");
    m_editor->setPlainText(document.text());
    auto* body = new QSplitter;
    body->addWidget(m_editor);
    body->addWidget(makeSide());
    body->setSizes({820, 440});
    auto* layout = makePageLayout(this);
    layout->addLayout(makeToolbar(stop));
    layout->addWidget(body, 1);

    connect(m_editor, &QPlainTextEdit::textChanged, this, [this] { m_document.setText(m_editor->toPlainText()); });
    connect(&document, &KernelDocument::replaced, this, &KernelPanel::showText);
    connect(&document, &KernelDocument::stateChanged, this, &KernelPanel::showState);
    connect(&workbench, &Workbench::recipeChanged, this, &KernelPanel::showState);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &KernelPanel::showOutcome);
    connect(&workbench.runs(), &Runs::failed, this, &KernelPanel::showFailure);
    showText();
    showState();
}

QLayout* KernelPanel::makeToolbar(const std::function<void()>& stop) {
    auto* examples = makeButton("Examples", "Three short kernels that each teach one thing.", [] {});
    examples->setMenu(new QMenu(examples));
    for (const QFileInfo& file : QDir(":/kernels").entryInfoList())
        examples->menu()->addAction(file.fileName(), this, [this, file] { m_document.open(toPath(file.filePath())); });
    m_state->setObjectName("kernel state");
    m_state->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QHBoxLayout* row = makeRow(
        {makeButton("Run", "Build this text and run it with the current sliders (Ctrl+Enter).",
                    [this] { m_document.run(); }),
         makeButton("Stop", "End a kernel that hangs (Ctrl+.).", stop), m_state, examples,
         makeButton("Open…", "Open a .cl file. It reloads whenever another editor saves it.", [this] { chooseFile(); }),
         makeButton("Save", "Save the text.", [this] { save(false); }),
         makeButton("Save as…", "Save the text under another name.", [this] { save(true); }),
         makeButton("Use built-in", "Return to the built-in kernel. Unsaved text is kept in a file.",
                    [this] { m_document.useBuiltIn(); })});
    row->setStretchFactor(m_state, 1);
    return row;
}

QWidget* KernelPanel::makeSide() {
    m_options->setAccessibleName("Extra build options");
    m_options->setPlaceholderText("Extra build options, such as -D N=4");
    m_timeLimit->setAccessibleName("Time limit");
    m_timeLimit->setToolTip("A launch that takes longer is stopped. It applies from the next Run.");
    m_timeLimit->setRange(0.1, 3600);
    m_timeLimit->setDecimals(1);
    m_timeLimit->setSuffix(" s");
    m_list->setAccessibleName("Problems");
    m_list->setWordWrap(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(m_options, &QLineEdit::textEdited, &m_document, &KernelDocument::setOptions);
    connect(m_options, &QLineEdit::returnPressed, &m_document, &KernelDocument::run);
    connect(m_timeLimit, &QDoubleSpinBox::valueChanged, &m_document, &KernelDocument::setTimeLimit);
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated}) {
        connect(m_list, signal, this, [this](const QModelIndex& index) {
            if (const BuildProblem problem = m_problems.value(index.row()); problem.line > 0) {
                m_editor->goTo(problem.line, problem.column);
                m_editor->setFocus();
            }
        });
    }
    auto* side = new QWidget;
    auto* layout = new QVBoxLayout(side);
    layout->setContentsMargins({});
    layout->addLayout(makeRow({m_options, Label::quiet("Time limit"), m_timeLimit}));
    layout->addWidget(m_list);
    return side;
}

void KernelPanel::chooseFile() {
    if (const QString path = QFileDialog::getOpenFileName(this, "Open a kernel", m_document.path(), kernelFilter);
        !path.isEmpty())
        m_document.open(toPath(path));
}

void KernelPanel::save(bool underNewName) {
    QString path = m_document.path();
    if (underNewName || path.isEmpty())
        path =
            QFileDialog::getSaveFileName(this, "Save the kernel", path.isEmpty() ? "threshold.cl" : path, kernelFilter);
    if (!path.isEmpty())
        m_document.saveAs(path);
}

void KernelPanel::showText() {
    if (m_editor->toPlainText() != m_document.text())
        m_editor->replaceText(QString(m_document.text()));
    m_options->setText(m_document.options());
    m_timeLimit->setValue(m_document.timeLimit());
    showProblems({});
}

void KernelPanel::showState() {
    const Operation& selector = m_workbench.chain().selector();
    const bool isOther = selector.inHelper == nullptr && &selector != &Chain().selector();
    const QString file = m_document.path().isEmpty() ? "" : QFileInfo(m_document.path()).fileName() + ". ";
    const QString edited =
        m_workbench.runs().isStale() ? "Your kernel failed." : "Your kernel runs, in a helper process.";
    const QString running = isOther                        ? "A " + qs(selector.title).toLower() + " runs."
                            : selector.inHelper != nullptr ? edited
                                                           : "The built-in kernel runs.";
    const QString hint = isOther ? " Ctrl+Enter runs this text instead." : " Ctrl+Enter runs this text.";
    m_state->setText(file + (m_document.isModified() ? "Unsaved. " : "") + running + hint);
}

void KernelPanel::showOutcome() {
    showState();
    const Report& report = m_workbench.report();
    if (m_workbench.runs().isStale())
        return;
    QList<BuildProblem> problems =
        report.isEdited() ? parseBuildLog(qs(report.kernel()->lookup.buildLog)) : QList<BuildProblem>();
    if (const std::string unwritten = report.unwrittenText(); !unwritten.empty())
        problems.prepend(
            {.message = qs("the kernel leaves " + unwritten + ". Does it follow the vector width and the stride?")});
    showProblems(problems);
}

void KernelPanel::showFailure(const Failure& failure) {
    if (m_workbench.chain().selector().inHelper == nullptr)
        return;
    QList<BuildProblem> problems = parseBuildLog(qs(failure.details.buildLog));
    if (std::ranges::none_of(problems, &BuildProblem::isError))
        problems.prepend({.message = failure.fullText()});
    showProblems(problems);
}

void KernelPanel::showProblems(const QList<BuildProblem>& problems) {
    if (std::exchange(m_problems, problems) == problems && m_list->count() > 0)
        return;
    m_editor->markProblems(problems);
    m_list->clear();
    for (const BuildProblem& problem : problems) {
        const QString place = problem.line > 0 ? QString(" in line %1").arg(problem.line) : "";
        auto* item =
            new QListWidgetItem((problem.isError ? "Error" : "Warning") + place + ": " + problem.message, m_list);
        item->setForeground(colourOf(problem.isError ? Tone::Failed : Tone::Compiled, palette()));
    }
    if (problems.isEmpty())
        (new QListWidgetItem("No problems.", m_list))->setFlags(Qt::ItemIsEnabled);
}

} // namespace umatscope
