#include "gui/window/MainWindow.h"

#include "gui/cache/TourPanel.h"
#include "gui/cli/Console.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "gui/core/text/WatchText.h"
#include "gui/image/controls/ThreshPanel.h"
#include "gui/image/view/StatusPanel.h"
#include "gui/kernel/KernelPanel.h"
#include "gui/look/Theme.h"
#include "gui/objects/ObjectsPanel.h"
#include "gui/window/DevicePicker.h"
#include "gui/window/Focus.h"
#include "gui/window/MessagePanel.h"
#include "gui/window/TopBar.h"
#include "gui/window/actions/ClipboardActions.h"
#include "gui/window/actions/HelpActions.h"

#include <QActionGroup>
#include <QDropEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QShortcut>
#include <QToolButton>

namespace umatscope {
namespace {

Path droppedFile(const QMimeData& data) {
    return localPath(data.urls().value(0));
}

} // namespace

MainWindow::MainWindow(const Recipe& recipe, const Storage& storage, const QString& settingsPath)
    : m_settings(settingsPath), m_workbench(recipe, storage),
      m_models(m_workbench, QFileInfo(settingsPath).absolutePath() + "/drafts"),
      m_desk(new Desk(m_models, m_settings, this)), m_files(m_workbench, m_settings, m_desk->program(), this),
      m_lastWork(m_workbench, m_models.kernel, m_desk->viewActions(), QFileInfo(settingsPath).absolutePath()) {
    m_workbench.setLastFolder(toPath(m_settings.lastFolder));
    applyTheme(m_settings.theme);
    setAcceptDrops(true);
    setCentralWidget(m_desk);
    auto* status = new StatusPanel(m_workbench, m_desk->view());
    setStatusBar(status);
    buildWorkspaces();
    buildMenus();

    const auto say = [status](const QString& text) { status->showMessage("  " + text, 8000); };
    connect(&m_workbench.messages(), &Messages::confirmed, status, say);
    connect(&m_files, &FileActions::chosen, this, &MainWindow::openAnyKind);
    connect(&m_desk->program(), &ProgramPanel::said, status, say);
    connect(&m_desk->program(), &ProgramPanel::captured, this, &MainWindow::open);
    connect(&m_desk->program(), &ProgramPanel::titleChanged, this, &MainWindow::showTitle);
    connect(&m_desk->tour(), &TourPanel::pointsAt, this, &MainWindow::pointAt);
    connect(&m_desk->objects(), &ObjectsPanel::allPagesWanted, this, [this](const Path& table) {
        m_files.startBatch({.input = m_workbench.document().path, .replaces = true, .table = table});
    });
    connect(&m_desk->objects(), &ObjectsPanel::saveWanted, &m_files, &FileActions::save);
    connect(&m_desk->objects(), &ObjectsPanel::copyWanted, this,
            [this](Product product) { copyToClipboard(m_workbench, product); });
    connect(&m_workbench, &Workbench::documentChanged, this, &MainWindow::followDocument);
    connect(&m_workbench, &Workbench::openFailed, this, &MainWindow::followDocument);
    connect(m_desk, &Desk::workspaceChanged, this, &MainWindow::followWorkspace);
    connect(&m_desk->stackBar(), &StackBar::curveWanted, &m_files, &FileActions::chooseCurveName);
    connect(&m_files, &FileActions::pageMeasured, &m_desk->stackBar().plot(), &TimePlot::take);

    resize(1280, 720);
    restoreGeometry(m_settings.geometry);
    setWindowState(windowState() & ~Qt::WindowFullScreen);
    m_desk->thresh().logarithmicButton().setChecked(m_settings.logarithmicHistogram);
    applyFolds();
    m_desk->openTitled(m_settings.openTab);
    m_desk->messages().addNotice(m_settings.notice());
    m_models.kernel.restore();
    if (m_desk->workspace() == Workspace::Image)
        focusMainSlider(*m_desk, m_workbench.chain());
}

MainWindow::~MainWindow() {
    // These refer to the workbench and the view, so they must go first.
    delete &m_desk->viewActions();
    delete statusBar();
    delete m_device;
    delete m_desk;
}

/// The frame's size is not known before the window shows, so a window that may not fit is maximised.
void MainWindow::showOnScreen() {
    const QRect room = screen()->availableGeometry();
    if (const QSize most = room.size() - QSize(8, 40); size().boundedTo(most) != size()) {
        resize(size().boundedTo(room.size()));
        move(room.topLeft());
        setWindowState(windowState() | Qt::WindowMaximized);
    }
    show();
}

void MainWindow::start(const Path& input) {
    m_desk->viewActions().setMode(ViewMode::SideBySide);
    if (!input.empty())
        open(input);
    else if (m_isDemo || m_workbench.isEdited() || !m_lastWork.resume())
        openSample();
    if (!m_isDemo)
        m_lastWork.startKeeping();
}

void MainWindow::openSample() {
    open(m_settings.isFirstStart() ? ":/samples/coins.png" : defaultSample);
    if (!m_settings.isFirstStart())
        return;
    ViewPanel& view = m_desk->view();
    view.setHint("Drag Thresh, and then Stride. The panel on the right shows what each move costs.");
    connect(m_desk, &Desk::workspaceChanged, &view, [&view] { view.setHint({}); });
    connect(&m_workbench, &Workbench::recipeChanged, &view, [this, &view] {
        if (m_workbench.recipe().options().has(key::stride) || m_workbench.document().isFile() ||
            m_workbench.chain().row.size() > 1 || m_workbench.chain().selector().operation != &thresholdOperation())
            view.setHint({});
    });
}

void MainWindow::beginDemo() {
    m_isDemo = true;
    m_desk->openSheet(Sheet::Page::None);
    m_workbench.messages().confirm(
        "This is a cold start. Its caches are empty and temporary, and yours are left alone");
}

void MainWindow::buildWorkspaces() {
    auto* group = new QActionGroup(this);
    for (const QString& title : workspaceTitles()) {
        const auto workspace = static_cast<Workspace>(m_workspaces.size());
        QAction* action = m_workspaces.emplace_back(group->addAction(title));
        action->setCheckable(true);
        action->setShortcut(QKeySequence(QString("Alt+%1").arg(m_workspaces.size())));
        action->setToolTip(title + " (" + action->shortcut().toString(QKeySequence::NativeText) + ')');
        connect(action, &QAction::triggered, this, [this, workspace] { m_desk->open(workspace); });
    }
    QAction* kernel = m_workspaces.at(static_cast<int>(Workspace::Kernel));
    kernel->setShortcuts({kernel->shortcut(), QKeySequence("Ctrl+E")});
    offerForImagesOnly(m_workspaces.at(static_cast<int>(Workspace::Race)), m_workbench);
    m_device = new DevicePicker(m_workbench);
    setMenuBar(new TopBar(m_workspaces, m_device));
}

void MainWindow::buildMenus() {
    QMenu* file = menuBar()->addMenu("&File");
    QAction* endOfSaving = m_files.fill(file);
    m_chainActions.addRecipeAction(file, endOfSaving);
    QAction* restore =
        file->addAction("Restore the last c&hain", QKeySequence("Ctrl+Shift+R"), &m_lastWork, &LastWork::restoreChain);
    restore->setEnabled(m_lastWork.hasChain());
    file->insertAction(endOfSaving, restore);
    offerForImagesOnly(restore, m_workbench);
    QMenu* edit = menuBar()->addMenu("&Edit");
    m_chainActions.addUndoActions(edit);
    edit->addSeparator();
    addClipboardActions(edit, m_workbench);
    m_chainActions.addCodeActions(edit);
    edit->addSeparator();
    m_desk->stepActions().fill(edit);
    QMenu* view = menuBar()->addMenu("&View");
    fillViewMenu(view);
    QMenu* engine = menuBar()->addMenu("E&ngine");
    addEngineActions(engine, m_models);
    QAction* afterRuns = engine->actions().at(2);
    for (const auto& [text, keys, use] :
         std::initializer_list<std::tuple<const char*, const char*, std::function<void()>>>{
             {"&Check the kernel", "F6", [this] { m_models.debugger.check(); }},
             {"Go to the &next wrong pixel", "F4", [this] { m_models.debugger.followWrong(false); }},
             {"Go to the wrong pixel before", "Shift+F4", [this] { m_models.debugger.followWrong(true); }},
             {"Show the kernel's cos&t", "Shift+F6", [this] { m_desk->editor().toggleCost(); }},
             {"&Probe the kernel", "Ctrl+P", [this] { m_desk->editor().toggleProbing(); }}}) {
        engine->insertAction(afterRuns, engine->addAction(text, QKeySequence(keys), this, [this, action = use] {
            m_desk->open(Workspace::Kernel);
            action();
        }));
    }
    m_programMenu = menuBar()->addMenu("&Program");
    m_desk->program().fill(m_programMenu);
    QMenu* help = menuBar()->addMenu("&Help");
    help->addAction("&Tour of the cache", &m_desk->tour(), &TourPanel::start);
    addHelpActions(help, this);
    m_chainMenus = {edit, engine};

    for (const QMenu* menu : {file, view}) {
        for (QAction* action : menu->actions()) {
            if (!action->shortcut().isEmpty() &&
                std::ranges::count(m_programMenu->actions(), action->shortcut(), &QAction::shortcut) > 0)
                m_actionsWithProgramKeys[action] = action->shortcuts();
        }
    }
    takeTypingBefore(file->actions() + edit->actions() + view->actions() + engine->actions() + help->actions(), this);
    new QShortcut(Qt::Key_Escape, this, [this] {
        m_desk->messages().dismiss();
        m_desk->program().escape();
        m_desk->editor().endProbing();
        m_fullScreen->setChecked(false);
    });
}

void MainWindow::fillViewMenu(QMenu* view) {
    view->addActions(m_workspaces);
    view->addSeparator();
    for (const auto& [text, keys, page] : {std::tuple{"&History", "Alt+6", Sheet::Page::History},
                                           {"&Cache", "Alt+7", Sheet::Page::Cache},
                                           {"Table of ob&jects", "Alt+8", Sheet::Page::Objects}}) {
        QAction* action = view->addAction(text, QKeySequence(keys), this, [this, wanted = page] {
            m_desk->openSheet(m_desk->sheet().isVisible() && m_desk->sheet().page() == wanted ? Sheet::Page::None
                                                                                              : wanted);
        });
        if (page == Sheet::Page::Objects)
            offerForImagesOnly(action, m_workbench);
    }
    view->addSeparator();
    m_desk->viewActions().fill(view);
    view->addSeparator();
    for (const auto& [name, text, keys] : {std::tuple{"controls", "Contro&ls", "F7"},
                                           {"tabs", "Strip of steps", "F8"},
                                           {"run", "Panel on the ri&ght", "F9"}}) {
        QAction* action = m_foldActions[name] =
            view->addAction(text, QKeySequence(keys), this, &MainWindow::applyFolds);
        action->setCheckable(true);
        action->setChecked(!m_settings.hiddenPanels.contains(name));
    }
    m_callBesideEditor =
        view->addAction("Panel on the right, beside the editor", QKeySequence("F9"), this, &MainWindow::applyFolds);
    m_callBesideEditor->setCheckable(true);
    m_callBesideEditor->setVisible(false);
    m_fullScreen = view->addAction("Full screen &with large figures");
    m_fullScreen->setShortcut(Qt::Key_F11);
    m_fullScreen->setCheckable(true);
    connect(m_fullScreen, &QAction::toggled, this, [this](bool isPresenting) {
        applyFolds();
        setWindowState(windowState().setFlag(Qt::WindowFullScreen, isPresenting));
        if (isPresenting)
            m_workbench.messages().confirm("Esc leaves full screen");
    });
}

/// A menu that is hidden has no shortcuts, so the Program menu and those of the chain can share keys.
void MainWindow::followWorkspace() {
    const bool isProgram = m_desk->workspace() == Workspace::Program;
    m_workspaces.at(static_cast<int>(m_desk->workspace()))->setChecked(true);
    m_callBesideEditor->setVisible(m_desk->workspace() == Workspace::Kernel);
    m_foldActions["run"]->setVisible(!m_callBesideEditor->isVisible());
    m_programMenu->menuAction()->setVisible(isProgram);
    for (const QMenu* menu : std::as_const(m_chainMenus))
        menu->menuAction()->setVisible(!isProgram);
    for (const auto& [action, keys] : m_actionsWithProgramKeys)
        action->setShortcuts(isProgram ? QList<QKeySequence>() : keys);
    m_device->setVisible(!isProgram);
    for (QWidget* field : statusBar()->findChildren<QLabel*>())
        field->setVisible(m_desk->workspace() <= Workspace::Kernel);
    // A window that began with a program has run no kernel of its own beside it.
    if (!isProgram && isVisible() && m_workbench.askedPath().empty() && m_workbench.document().empty() &&
        m_desk->program().watch() != nullptr)
        start({});
    showTitle();
}

void MainWindow::followDocument() {
    const Workspace workspace = m_desk->workspace();
    if (workspace == Workspace::Program || (workspace == Workspace::Race && m_workbench.document().source.capture))
        m_desk->open(Workspace::Image);
    showTitle();
}

void MainWindow::showTitle() {
    const Watch* watch = m_desk->workspace() == Workspace::Program ? m_desk->program().watch() : nullptr;
    QString subject = watch != nullptr                 ? titleOf(watch->state())
                      : m_workbench.document().empty() ? ""
                                                       : qs(m_workbench.document().title());
    // Qt takes "[*]" in a title for a placeholder, and a doubled one for itself.
    setWindowTitle(subject.isEmpty() ? "UMatScope" : subject.replace("[*]", "[*][*]") + " – UMatScope");
}

void MainWindow::pointAt(const QString& control, const QString& place) {
    // Other selections hide the sliders that the tour is about.
    if (const Operation& selector = *m_workbench.chain().selector().operation; !selector.takesSource())
        m_workbench.set(selector.trigger, {});
    m_workbench.edit([](Recipe& recipe) { recipe.asOpenCv = false; });
    if (m_workbench.runs().isStale())
        m_workbench.set("type", {});
    m_workbench.select(m_workbench.chain().firstOf(Stage::Select));
    for (QAction* fold : std::as_const(m_foldActions))
        fold->setChecked(true);
    applyFolds();
    m_desk->openTitled(place);
    focusSlider(*this, control);
}

void MainWindow::applyFolds() {
    m_desk->setFolds({m_foldActions["controls"]->isChecked(), m_foldActions["tabs"]->isChecked(),
                      m_foldActions["run"]->isChecked(), m_callBesideEditor->isChecked(), m_fullScreen->isChecked()});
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
    if (m_isDemo)
        return;
    m_lastWork.finish();
    m_fullScreen->setChecked(false);
    m_settings.geometry = saveGeometry();
    m_settings.hiddenPanels = m_foldActions.keys();
    m_settings.hiddenPanels.removeIf([this](const QString& name) { return m_foldActions[name]->isChecked(); });
    // A capture opens the editor by itself.
    if (!m_workbench.document().source.capture)
        m_settings.openTab = m_desk->openTitle();
    m_settings.logarithmicHistogram = m_desk->thresh().logarithmicButton().isChecked();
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

void MainWindow::openAnyKind(const Path& path) {
    if (pathText(path).endsWith(".cl", Qt::CaseInsensitive)) {
        m_desk->open(Workspace::Kernel);
        m_models.kernel.open(path);
    } else if (pathText(path).endsWith(".json", Qt::CaseInsensitive)) {
        m_chainActions.openRecipe(path);
    } else {
        open(path);
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    openAnyKind(droppedFile(*event->mimeData()));
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace umatscope
