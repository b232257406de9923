#include "gui/window/MainWindow.h"

#include "gui/cache/TourPanel.h"
#include "gui/call/RunPanel.h"
#include "gui/cli/Console.h"
#include "gui/core/Files.h"
#include "gui/core/Format.h"
#include "gui/image/controls/MethodGallery.h"
#include "gui/image/controls/MethodPanel.h"
#include "gui/image/controls/SelectionPanel.h"
#include "gui/image/controls/StepsPanel.h"
#include "gui/image/controls/ThreshPanel.h"
#include "gui/image/view/SourcePanel.h"
#include "gui/image/view/StatusPanel.h"
#include "gui/image/view/ViewActions.h"
#include "gui/kernel/CapturePanel.h"
#include "gui/look/WidgetMakers.h"
#include "gui/objects/ObjectsPanel.h"
#include "gui/race/RacePanel.h"
#include "gui/window/ClipboardActions.h"
#include "gui/window/DevicePicker.h"
#include "gui/window/EditorDock.h"
#include "gui/window/Focus.h"
#include "gui/window/HelpActions.h"
#include "gui/window/Layout.h"
#include "gui/window/MessagePanel.h"
#include "gui/window/StagePanel.h"
#include "gui/window/ToolBar.h"

#include <QCheckBox>
#include <QDropEvent>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QLayout>
#include <QMenuBar>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QShortcut>
#include <QSplitter>

namespace umatscope {
namespace {

Path droppedFile(const QMimeData& data) {
    return localPath(data.urls().value(0));
}

} // namespace

MainWindow::MainWindow(const Recipe& recipe, const Storage& storage, const QString& settingsPath)
    : m_settings(settingsPath), m_workbench(recipe, storage),
      m_models(m_workbench, QFileInfo(settingsPath).absolutePath() + "/drafts"), m_files(m_workbench, m_settings, this),
      m_messages(new MessagePanel(m_workbench)), m_view(new ViewPanel(m_workbench)),
      m_viewActions(new ViewActions(*m_view, m_workbench, m_settings, this)),
      m_steps(new StepsPanel(m_workbench, Stage::Prepare)), m_cleaning(new StepsPanel(m_workbench, Stage::Clean)),
      m_thresh(new ThreshPanel(m_workbench)), m_stage(new StagePanel(m_workbench, m_models.history)),
      m_tour(new TourPanel), m_tabs(makeTabs(m_models)),
      m_editor(new EditorDock(new KernelPanel(m_workbench, m_models.kernel, [this] { m_models.stop(); }), m_tabs)),
      m_columns(new QSplitter), m_rows(new QSplitter(Qt::Vertical)) {
    applyTheme(m_settings.theme);
    setWindowTitle("UMatScope");
    setAcceptDrops(true);
    auto* objects = new ObjectsPanel(m_workbench);
    connect(objects, &ObjectsPanel::allPagesWanted, this, [this](const Path& table) {
        files().startBatch({.input = m_workbench.document().path, .replaces = true, .table = table});
    });
    m_tabs->addPage("Objects", objects);
    m_tabs->addPage("Race", new RacePanel(m_workbench));
    buildPanels();
    buildMenus();
    restoreLayout();
    m_messages->addNotice(m_settings.notice());
    m_models.kernel.restore();
    keepFocusOnSliders(*m_columns, m_workbench);
    connect(&m_workbench, &Workbench::documentChanged, this,
            [this] { setWindowTitle(windowTitleFor(qs(m_workbench.document().title()))); });
}

MainWindow::~MainWindow() {
    // These refer to the workbench and the view, so they must go first.
    delete m_viewActions;
    delete statusBar();
    delete centralWidget();
}

void MainWindow::openAnother(const Path& path) {
    auto* window = new MainWindow({}, standardStorage(), Settings::standardPath());
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->open(path);
    window->show();
}

void MainWindow::buildPanels() {
    auto* method = new MethodPanel(m_workbench);
    connect(method, &MethodPanel::galleryWanted, this, [this, method] {
        auto* gallery = new MethodGallery(m_workbench, method);
        // It is modal, and would block Stop and Quit.
        for (QAction* action : actions()) {
            if (action->shortcut() == QKeySequence("Ctrl+.") || action->shortcut() == QKeySequence("Ctrl+Q"))
                gallery->addAction(action);
        }
        gallery->show();
    });
    auto* selection = new SelectionPanel(m_workbench, {{std::string(key::thresh), m_thresh}});
    auto* source = new SourcePanel(m_workbench);
    connect(&m_models.cache, &CacheControl::marksChanged, selection, &SelectionPanel::setMarks);
    const auto backToSlider = [this] { focusMainSlider(*m_columns, m_workbench.chain()); };
    connect(selection, &SelectionPanel::left, this, backToSlider);
    connect(source, &SourcePanel::left, this, backToSlider);
    const auto reorder = [this] { orderTabs(*m_steps->parentWidget()); };

    for (const StepsPanel* steps : {m_steps, m_cleaning}) {
        connect(steps, &StepsPanel::controlsChanged, this, reorder);
        connect(steps, &StepsPanel::rebuilt, this, [this, reorder, backToSlider] {
            reorder();
            // The editor keeps the keyboard when its kernel moves.
            if (qobject_cast<QPlainTextEdit*>(focusWidget()) == nullptr)
                backToSlider();
        });
    }
    connect(selection, &SelectionPanel::rebuilt, this, reorder);
    connect(&m_models.kernel, &KernelDocument::wantsAttention, this, [this] { m_editor->action()->setChecked(true); });
    connect(m_thresh, &ThreshPanel::regionWanted, m_view, &ImageView::startMarking);
    connect(m_tour, &TourPanel::pointsAt, this, &MainWindow::pointAt);
    connect(m_tabs, &TabDrawer::opened, this, [this](const QString& title) {
        if (title == "Objects" && isVisible())
            m_workbench.setMeasuring(true);
    });
    connect(m_tabs, &TabDrawer::toggled, this, &MainWindow::makeRoomForTabs);
    auto* run = new RunPanel(m_workbench, m_models.history);
    auto* status = new StatusPanel(m_workbench, *m_view);
    connect(m_view, &ImageView::painted, run, &RunPanel::showPaintTime, Qt::QueuedConnection);
    connect(&m_workbench.messages(), &Messages::confirmed, status,
            [status](const QString& text) { status->showMessage(text, 4000); });

    m_columns->addWidget(sideColumn({new CapturePanel(m_workbench), m_steps, method, selection, m_cleaning},
                                    m_viewActions->makeModeButtons(), 38));
    orderTabs(*m_steps->parentWidget());
    auto* middle = new QSplitter;
    middle->addWidget(m_editor->column());
    middle->addWidget(stacked({m_view, source}, m_view));
    middle->setChildrenCollapsible(false);
    m_columns->addWidget(stacked({m_tour, m_messages, middle}, middle));
    m_columns->addWidget(sideColumn({new DevicePicker(m_workbench), run}, nullptr, 40));
    m_columns->setChildrenCollapsible(false);
    m_columns->setStretchFactor(1, 1);
    m_columns->setSizes({1, 1000, 1});
    m_rows->addWidget(m_columns);
    m_rows->addWidget(m_tabs);
    m_rows->setChildrenCollapsible(false);
    m_rows->setStretchFactor(0, 1);
    auto* centre = new QWidget;
    centre->setLayout(makeRow({m_rows, m_stage}));
    centre->layout()->setContentsMargins({});
    centre->layout()->setSpacing(0);
    setCentralWidget(centre);
    setStatusBar(status);
}

void MainWindow::buildMenus() {
    QMenu* file = menuBar()->addMenu("&File");
    m_chainActions.addRecipeActions(file, m_files.fill(file));
    QMenu* edit = menuBar()->addMenu("&Edit");
    m_chainActions.addUndoActions(edit);
    edit->addSeparator();
    addClipboardActions(edit, m_workbench);
    edit->addSeparator();
    m_chainActions.addCodeActions(edit);
    edit->addSeparator();
    m_steps->fill(edit->addMenu("Add a step &before the threshold"));
    m_cleaning->fill(edit->addMenu("Add a step &after the threshold"));
    QMenu* view = menuBar()->addMenu("&View");
    m_viewActions->fill(view);
    view->addSeparator();
    for (const auto& [name, text, keys] : {std::tuple{"controls", "&Controls", "F7"},
                                           {"tabs", "Tab&s below", "F8"},
                                           {"run", "Run &panel", "F9"},
                                           {"toolbar", "Too&lbar", ""}}) {
        QAction* action = m_panelActions[name] =
            view->addAction(text, QKeySequence(keys), this, &MainWindow::showPanels);
        action->setCheckable(true);
        action->setChecked(!m_settings.hiddenPanels.contains(name));
    }
    connect(m_tabs, &TabDrawer::opened, this, [this] {
        m_panelActions["tabs"]->setChecked(m_panelActions["tabs"]->isChecked() || isVisible());
        showPanels();
    });
    view->addAction(m_editor->action());
    m_fullScreen = view->addAction("Fu&ll screen with large figures");
    m_fullScreen->setShortcut(Qt::Key_F11);
    m_fullScreen->setCheckable(true);
    connect(m_fullScreen, &QAction::toggled, this, &MainWindow::setPresenting);
    addEngineActions(menuBar()->addMenu("E&ngine"), m_tabs, m_models);
    QMenu* help = menuBar()->addMenu("&Help");
    help->addAction("&Tour of the cache", m_tour, &TourPanel::start);
    addHelpActions(help, this);

    // The toolbar and the gallery take their actions from the window.
    for (const QAction* title : menuBar()->actions())
        addActions(title->menu()->actions());
    takeTypingBefore(actions(), this);
    m_toolBar = makeToolBar(actions());
    // Over the picture it takes no height from the panels beside it.
    qobject_cast<QBoxLayout*>(m_columns->widget(1)->layout())->insertWidget(0, m_toolBar);
    showPanels();
    new QShortcut(Qt::Key_Escape, this, [this] {
        m_messages->dismiss();
        m_fullScreen->setChecked(false);
    });
}

void MainWindow::restoreLayout() {
    resize(1280, 720);
    restoreGeometry(m_settings.geometry);
    setWindowState(windowState() & ~Qt::WindowFullScreen);
    m_columns->restoreState(m_settings.columns);
    m_editor->action()->setChecked(m_settings.editorBesidePicture);
    m_tabs->open(m_settings.openTab);
    m_rows->restoreState(m_settings.rows);
    m_thresh->logarithmicBox().setChecked(m_settings.logarithmicHistogram);
}

void MainWindow::pointAt(const QString& control, const QString& tab) {
    // Other selections hide the sliders that the tour is about.
    if (const Operation& selector = *m_workbench.chain().selector().operation; !selector.runsApart())
        m_workbench.set(selector.trigger, {});
    for (QAction* panel : std::as_const(m_panelActions))
        panel->setChecked(true);
    showPanels();
    m_workbench.edit([](Recipe& recipe) { recipe.asOpenCv = false; });
    m_tabs->open(tab);
    focusSlider(*this, control);
}

void MainWindow::makeRoomForTabs(bool isOpen) {
    m_tabs->layout()->activate();
    const int wanted = isOpen ? 17 * fontMetrics().height() + 12 : m_tabs->maximumHeight();
    m_rows->setSizes({height() - wanted, wanted});
}

void MainWindow::showPanels() {
    const bool presenting = m_fullScreen->isChecked();
    // The window would grow to hold both panels if one were shown before the layout had let go of the other.
    (presenting ? m_columns->widget(2) : m_stage)->hide();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    m_toolBar->setVisible(m_panelActions["toolbar"]->isChecked() && !presenting);
    m_columns->widget(0)->setVisible(m_panelActions["controls"]->isChecked());
    m_columns->widget(2)->setVisible(m_panelActions["run"]->isChecked() && !presenting);
    m_tabs->setVisible(m_panelActions["tabs"]->isChecked());
    m_stage->setVisible(m_panelActions["run"]->isChecked() && presenting);
}

void MainWindow::setPresenting(bool presenting) {
    QFont large;
    if (presenting)
        large.setPointSizeF(1.3 * large.pointSizeF());
    m_tour->setFont(large);
    findChild<RacePanel*>()->setFont(large);
    showPanels();
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
    if (presenting)
        statusBar()->showMessage("Esc leaves full screen", 4000);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (Saver& saver = m_files.saver(); saver.isSaving()) {
        // The window closes once the saves are done, and stays to show why if one fails.
        connect(
            &saver, &Saver::ended, this,
            [this](const Path&, bool saved) {
                if (saved)
                    close();
            },
            Qt::SingleShotConnection);
        m_workbench.messages().confirm("The window closes once the save is done");
        event->ignore();
        return;
    }
    m_fullScreen->setChecked(false);
    m_settings.geometry = saveGeometry();
    m_settings.hiddenPanels = m_panelActions.keys();
    m_settings.hiddenPanels.removeIf([this](const QString& name) { return m_panelActions[name]->isChecked(); });
    m_settings.columns = m_columns->saveState();
    m_settings.rows = m_rows->saveState();
    m_settings.openTab = m_tabs->openTitle();
    // A capture brings the editor there by itself.
    if (!m_workbench.document().source.capture)
        m_settings.editorBesidePicture = m_editor->action()->isChecked();
    m_settings.logarithmicHistogram = m_thresh->logarithmicBox().isChecked();
    try {
        m_settings.save();
    } catch (const Error& error) {
        printError(error.what());
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event->mimeData()).empty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    if (const Path path = droppedFile(*event->mimeData()); pathText(path).endsWith(".cl", Qt::CaseInsensitive)) {
        m_editor->reveal();
        m_models.kernel.open(path);
    } else if (pathText(path).endsWith(".json", Qt::CaseInsensitive)) {
        m_chainActions.openRecipe(path);
    } else {
        open(path);
    }
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace umatscope
