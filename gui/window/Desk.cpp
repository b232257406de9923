#include "gui/window/Desk.h"

#include "gui/cache/TourPanel.h"
#include "gui/history/HistoryPanel.h"
#include "gui/history/RunPanel.h"
#include "gui/image/controls/MethodGallery.h"
#include "gui/image/controls/MethodPanel.h"
#include "gui/image/controls/SelectionPanel.h"
#include "gui/image/controls/StepControls.h"
#include "gui/image/controls/StrideChart.h"
#include "gui/image/controls/ThreshPanel.h"
#include "gui/image/play/StackBar.h"
#include "gui/image/strip/StepStrip.h"
#include "gui/image/view/SourcePanel.h"
#include "gui/image/view/WorkItemInset.h"
#include "gui/kernel/ArgumentsPanel.h"
#include "gui/kernel/CapturePanel.h"
#include "gui/kernel/KernelPanel.h"
#include "gui/look/WidgetMakers.h"
#include "gui/objects/ObjectsPanel.h"
#include "gui/race/RacePanel.h"
#include "gui/tune/TunerPanel.h"
#include "gui/window/Focus.h"
#include "gui/window/KernelWiring.h"
#include "gui/window/MessagePanel.h"
#include "gui/window/StagePanel.h"

#include <QAction>
#include <QApplication>
#include <QPlainTextEdit>

namespace umatscope {
namespace {

constexpr int controlsWidth = 264;
constexpr int callWidth = 276;

} // namespace

Desk::Desk(Models& models, Settings& settings, QWidget* window)
    : m_models(models), m_workbench(models.workbench), m_messages(new MessagePanel(m_workbench)),
      m_view(new ViewPanel(m_workbench)), m_viewActions(new ViewActions(*m_view, m_workbench, settings, window)),
      m_stepActions(new StepActions(m_workbench)), m_thresh(new ThreshPanel(m_workbench)),
      m_objects(new ObjectsPanel(m_workbench)), m_tour(new TourPanel), m_sheet(new Sheet(models, m_objects)),
      m_editor(new KernelPanel(m_workbench, models.kernel, models.debugger, [&models] { models.stop(); })) {
    m_stepActions->setParent(this);
    m_controls = makeControls();
    m_leftRule = makeRule(Qt::Vertical);
    QWidget* canvas = stacked({m_viewActions->makeModeBar(), m_view}, m_view);
    canvas->setAutoFillBackground(true);
    canvas->setBackgroundRole(QPalette::Dark);
    canvas->layout()->setContentsMargins(0, 0, 0, spacing::gap);
    m_arguments = stacked({new ArgumentsPanel(m_workbench, models.kernel, models.debugger)}, nullptr);
    m_picture = stacked({canvas, m_stackBar, m_sheet, m_arguments}, canvas);
    for (const auto& [part, share] : {std::pair<QWidget*, int>{canvas, 3}, {m_sheet, 4}})
        qobject_cast<QBoxLayout*>(m_picture->layout())->setStretchFactor(part, share);
    m_tuner = new TunerPanel(models.tuning);
    m_race = new RacePanel(m_workbench);
    m_middle = stacked({m_tour, m_messages}, nullptr);
    for (QWidget* page : {m_picture, m_tuner, m_race})
        qobject_cast<QBoxLayout*>(m_middle->layout())->addWidget(page, 1);
    m_call = makeCall();
    m_stage = new StagePanel(m_workbench, models.history);
    m_cards = new StepStrip(m_workbench, *m_stepActions);
    m_strip = stacked({makeRule(Qt::Horizontal), m_cards}, nullptr);

    m_grid->setContentsMargins({});
    m_grid->setSpacing(0);
    m_grid->addWidget(m_controls, 0, 0, 2, 1);
    m_grid->addWidget(m_editor, 0, 0, 2, 1);
    m_grid->addWidget(m_leftRule, 0, 1, 2, 1);
    m_grid->addWidget(m_middle, 0, 2);
    m_grid->addWidget(m_call, 0, 3, 2, 1);
    m_grid->addWidget(m_stage, 0, 4, 3, 1);
    m_grid->addWidget(m_strip, 2, 0, 1, 4);
    m_grid->addWidget(m_program, 0, 0, 3, 5);
    m_grid->setRowStretch(0, 1);
    arrange();

    connect(m_sheet, &Sheet::turned, this, &Desk::arrange);
    connect(m_tour, &TourPanel::ended, this, [this] { m_sheet->open(Sheet::Page::None); });
    connect(m_stackBar, &StackBar::left, this, &Desk::focusSelectedStep);
    // A race and the tuner advance only while no frames run.
    connect(this, &Desk::workspaceChanged, this, [this] {
        if (m_workspace > Workspace::Kernel)
            m_stackBar->pause();
    });
    connect(m_thresh, &ThreshPanel::regionWanted, m_view, &ImageView::startMarking);
    connect(&m_workbench, &Workbench::selectionChanged, this, &Desk::followSelection);
    connect(&models.kernel, &KernelDocument::wantsAttention, this, [this] { open(Workspace::Kernel); });
    connect(m_program, &ProgramPanel::wantsAttention, this, [this] { open(Workspace::Program); });
    connect(m_stepActions, &StepActions::userKernelWanted, this, [this](Stage stage) {
        open(Workspace::Kernel);
        m_models.kernel.startAt(stage);
    });
    connect(m_stepActions, &StepActions::exampleWanted, this,
            [this](const Path& example, Stage stage) { m_models.kernel.startAt(stage, example); });
    connect(m_stepActions, &StepActions::countingAdded, this, [this] { m_viewActions->setMode(ViewMode::Objects); });
    connectDebugger(*this, models, *m_editor);
    connectSwapping(*this, models, *m_editor);
    keepFocusOnSliders(*this, m_workbench);
}

/// On a low screen, all that lies under the picture gives up some of its height.
void Desk::resizeEvent(QResizeEvent* /*event*/) {
    const bool isLow = height() < 560;
    m_cards->setFixedHeight(isLow ? 66 : 100);
    m_stackBar->plot().setFixedHeight(isLow ? 44 : 58);
    m_sheet->setLow(isLow);
}

QWidget* Desk::makeControls() {
    auto* method = new MethodPanel(m_workbench);
    connect(method, &MethodPanel::galleryWanted, this, [this, method] {
        auto* gallery = new MethodGallery(m_workbench, method);
        // It is modal, and would block Stop and Quit.
        for (QAction* action : window()->findChildren<QAction*>()) {
            if (action->text() == "&Stop" || action->text() == "&Quit")
                gallery->addAction(action);
        }
        gallery->show();
    });
    auto* selection = new SelectionPanel(m_workbench, {{std::string(key::thresh), m_thresh}});
    auto& stride = *qobject_cast<NumberControl*>(&selection->control(key::stride));
    m_strideChart = new StrideChart(m_workbench, stride);
    stride.insertAboveSlider(m_strideChart);
    new WorkItemInset(m_workbench, m_view, {&stride, &selection->control(key::vectorWidth)});
    const QList<QAction*> actions = m_stepActions->ofSelected();
    auto* controls =
        new StepControls(m_workbench,
                         {new SourcePanel(m_workbench), stacked({new CapturePanel(m_workbench), selection}, nullptr),
                          m_objects->controls(), method},
                         actions.first(), actions.last());
    const auto reorder = [controls] { orderTabs(*controls); };
    connect(&m_models.cache, &CacheControl::marksChanged, selection, &SelectionPanel::setMarks);
    connect(selection, &SelectionPanel::left, this, &Desk::focusSelectedStep);
    connect(selection, &SelectionPanel::rebuilt, this, reorder);
    connect(controls, &StepControls::controlsChanged, this, reorder);
    connect(controls, &StepControls::turned, this, [this, reorder] {
        reorder();
        // The editor keeps the keyboard when its kernel moves, and so does a card that Tab has reached.
        const QWidget* focused = window()->focusWidget();
        if (qobject_cast<const QPlainTextEdit*>(focused) == nullptr &&
            qobject_cast<const StepCard*>(focused) == nullptr)
            focusSelectedStep();
    });
    QWidget* column = sideColumn(controls, controlsWidth);
    reorder();
    return column;
}

QWidget* Desk::makeCall() {
    auto* run = new RunPanel(m_workbench, m_models.history);
    connect(m_view, &ImageView::painted, run, &RunPanel::showPaintTime, Qt::QueuedConnection);
    connect(run, &RunPanel::cacheWanted, this, [this] {
        openSheet(m_sheet->isVisible() && m_sheet->page() == Sheet::Page::Cache ? Sheet::Page::None
                                                                                : Sheet::Page::Cache);
    });
    connect(run, &RunPanel::historyWanted, this, [this](const auto& entry) {
        openSheet(Sheet::Page::History);
        m_sheet->history().select(entry);
    });
    auto* side = new QWidget;
    side->setLayout(makeRow({makeRule(Qt::Vertical), sideColumn(run, callWidth)}));
    side->layout()->setContentsMargins({});
    side->layout()->setSpacing(0);
    return side;
}

void Desk::focusSelectedStep() {
    const std::optional<std::size_t> entry = m_workbench.selected();
    if (entry == m_workbench.chain().firstOf(Stage::Select))
        focusMainSlider(*m_controls, m_workbench.chain());
    else if (!focusFirstSlider(*m_controls))
        (m_objects->isVisible() ? static_cast<QWidget*>(m_objects) : m_view)->setFocus();
}

void Desk::followSelection() {
    const std::optional<std::size_t> entry = m_workbench.selected();
    if (entry && m_workbench.chain().row[*entry].operation->stage == Stage::Measure)
        m_sheet->open(Sheet::Page::Objects);
    else if (m_sheet->page() == Sheet::Page::Objects)
        m_sheet->open(Sheet::Page::None);
}

void Desk::open(Workspace workspace) {
    if (workspace == Workspace::Race && m_workbench.document().source.capture)
        return;
    const bool isNew = std::exchange(m_workspace, workspace) != workspace;
    arrange();
    emit workspaceChanged();
    const std::array<QWidget*, 5> focused{nullptr, m_editor, m_tuner, m_race, m_program};
    if (isNew && workspace == Workspace::Image)
        focusSelectedStep();
    else if (isNew)
        focused.at(static_cast<std::size_t>(workspace))->setFocus();
}

void Desk::openSheet(Sheet::Page page) {
    open(Workspace::Image);
    if (page == Sheet::Page::Objects) {
        m_workbench.setMeasuring(true);
        m_workbench.select(m_workbench.chain().row.size() - 1);
    }
    m_sheet->open(page);
}

void Desk::openTitled(const QString& title) {
    const qsizetype workspace = workspaceTitles().indexOf(title == "Tuner" ? "Tune" : title);
    openSheet(title == "History" ? Sheet::Page::History : title == "Cache" ? Sheet::Page::Cache : Sheet::Page::None);
    if (workspace >= 0)
        open(static_cast<Workspace>(workspace));
}

QString Desk::openTitle() const {
    if (m_workspace != Workspace::Image && m_workspace != Workspace::Program)
        return workspaceTitles().at(static_cast<int>(m_workspace));
    return m_sheet->page() == Sheet::Page::History ? "History" : m_sheet->page() == Sheet::Page::Cache ? "Cache" : "";
}

void Desk::setFolds(const Folds& folds) {
    m_folds = folds;
    QFont large;
    if (folds.isPresenting)
        large.setPixelSize(static_cast<int>(TypeSize::Verdict));
    m_tour->setFont(large);
    m_race->setFont(large);
    arrange();
}

void Desk::arrange() {
    using enum Workspace;
    const bool isOfChain = m_workspace != Program;
    const bool hasPicture = m_workspace == Image || m_workspace == Kernel;
    const bool hasCall =
        (m_workspace == Kernel && !m_folds.isPresenting ? m_folds.showsCallBesideEditor : m_folds.showsCall) &&
        isOfChain && m_workspace != Race;
    const QList<std::pair<QWidget*, bool>> parts{
        {m_controls, hasPicture && m_folds.showsControls},
        {m_editor, m_workspace == Kernel},
        {m_arguments, m_workspace == Kernel && m_folds.showsControls},
        {m_leftRule, m_workspace == Kernel || (m_workspace == Image && m_folds.showsControls)},
        {m_picture, hasPicture},
        {m_sheet, m_workspace == Image && m_sheet->page() != Sheet::Page::None},
        {m_tuner, m_workspace == Tune},
        {m_race, m_workspace == Race},
        {m_middle, isOfChain},
        {m_call, hasCall && !m_folds.isPresenting},
        {m_stage, hasCall && m_folds.isPresenting},
        {m_strip, isOfChain && m_folds.showsStrip},
        {m_program, !isOfChain}};
    // The window would grow to hold both if one panel were shown before the layout had let go of another.
    for (const auto& [part, isShown] : parts) {
        if (!isShown)
            part->hide();
    }

    // Beside the editor, the controls lie under the picture.
    const bool liesBelow = m_workspace == Kernel;
    m_grid->removeWidget(m_controls);
    liesBelow ? m_grid->addWidget(m_controls, 1, 2) : m_grid->addWidget(m_controls, 0, 0, 2, 1);
    m_controls->setMinimumWidth(liesBelow ? 0 : controlsWidth);
    m_controls->setMaximumWidth(liesBelow ? QWIDGETSIZE_MAX : controlsWidth);
    m_grid->setColumnStretch(0, liesBelow ? 7 : 0);
    m_grid->setColumnStretch(2, 4);
    m_thresh->setPlotShown(!liesBelow);
    m_strideChart->setVisible(!liesBelow);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    for (const auto& [part, isShown] : parts)
        part->setVisible(isShown);
}

QStringList workspaceTitles() {
    return {"Image", "Kernel", "Tune", "Race", "Program"};
}

} // namespace umatscope
