#include "gui/window/MainWindow.h"

#include "gui/headless/Console.h"
#include "gui/panels/DevicePicker.h"
#include "gui/panels/LaunchPanel.h"
#include "gui/panels/LocalPanel.h"
#include "gui/panels/MaxvalPanel.h"
#include "gui/panels/MessagePanel.h"
#include "gui/panels/MethodGallery.h"
#include "gui/panels/MethodPanel.h"
#include "gui/panels/RunPanel.h"
#include "gui/panels/SourcePanel.h"
#include "gui/panels/StagePanel.h"
#include "gui/panels/StatusPanel.h"
#include "gui/panels/ThreshPanel.h"
#include "gui/panels/TourPanel.h"
#include "gui/panels/TypePanel.h"
#include "gui/window/ClipboardActions.h"
#include "gui/window/Focus.h"
#include "gui/window/HelpActions.h"
#include "gui/window/Layout.h"
#include "gui/window/ViewActions.h"

#include <QCheckBox>
#include <QDropEvent>
#include <QFileInfo>
#include <QLayout>
#include <QMenuBar>
#include <QMimeData>
#include <QShortcut>
#include <QSplitter>

namespace umatscope {
namespace {

QString droppedFile(const QMimeData& data) {
    return data.urls().value(0).toLocalFile();
}

} // namespace

MainWindow::MainWindow(const Recipe& recipe, const Storage& storage, const QString& settingsPath)
    : m_settings(settingsPath), m_workbench(recipe, storage),
      m_models(m_workbench, QFileInfo(settingsPath).absolutePath() + "/drafts"), m_files(m_workbench, m_settings, this),
      m_messages(new MessagePanel(m_workbench)), m_view(new ViewPanel(m_workbench)),
      m_viewActions(new ViewActions(*m_view, m_settings, this)), m_thresh(new ThreshPanel(m_workbench)),
      m_stage(new StagePanel(m_workbench)), m_tour(new TourPanel), m_tabs(makeTabs(m_models)), m_columns(new QSplitter),
      m_rows(new QSplitter(Qt::Vertical)) {
    applyTheme(m_settings.theme);
    setWindowTitle("UMatScope");
    setAcceptDrops(true);
    buildPanels();
    buildMenus();
    restoreLayout();
    m_messages->addNotice(m_settings.notice());
    m_models.kernel.restore();
    keepFocusOnSliders(*m_columns, m_workbench);
    connect(&m_workbench, &Workbench::documentChanged, this, [this] {
        // Qt takes "[*]" in a title for a placeholder, and a doubled one for itself.
        setWindowTitle(m_workbench.document().title().replace("[*]", "[*][*]") + " – UMatScope");
    });
}

MainWindow::~MainWindow() {
    // These refer to the workbench and the view, so they must go first.
    delete m_viewActions;
    delete statusBar();
    delete centralWidget();
}

void MainWindow::buildPanels() {
    auto* method = new MethodPanel(m_workbench);
    connect(method, &MethodPanel::galleryWanted, this,
            [this, method] { (new MethodGallery(m_workbench, method))->show(); });
    auto* type = new TypePanel(m_workbench);
    auto* launch = new LaunchPanel(m_workbench);
    connect(&m_models.cache, &CacheControl::marksChanged, type, [type, launch](const auto& types, const auto& strides) {
        type->setMarks(types);
        launch->setMarks(strides);
    });
    connect(m_thresh, &ThreshPanel::regionWanted, m_view, &ImageView::startMarking);
    connect(m_tour, &TourPanel::pointsAt, this, &MainWindow::pointAt);
    connect(m_tabs, &TabDrawer::toggled, this, &MainWindow::makeRoomForTabs);
    auto* run = new RunPanel(m_workbench);
    auto* status = new StatusPanel(m_workbench, *m_view);
    connect(m_view, &ImageView::painted, run, &RunPanel::showPaintTime, Qt::QueuedConnection);
    connect(&m_workbench, &Workbench::confirmed, status,
            [status](const QString& text) { status->showMessage(text, 4000); });

    m_columns->addWidget(sideColumn({method, type, m_thresh, new LocalPanel(m_workbench), new MaxvalPanel(m_workbench),
                                     launch, new SourcePanel(m_workbench)},
                                    m_viewActions->makeModeButtons(), 36));
    m_columns->addWidget(stacked({m_tour, m_messages, m_view}, m_view));
    m_columns->addWidget(sideColumn({new DevicePicker(m_workbench), run}, nullptr, 40));
    m_columns->setChildrenCollapsible(false);
    m_columns->setStretchFactor(1, 1);
    m_columns->setSizes({1, 1000, 1});
    m_rows->addWidget(m_columns);
    m_rows->addWidget(m_tabs);
    m_rows->setChildrenCollapsible(false);
    m_rows->setStretchFactor(0, 1);
    setCentralWidget(stacked({m_rows, m_stage}, m_rows));
    setStatusBar(status);
}

void MainWindow::buildMenus() {
    m_files.fill(menuBar()->addMenu("&File"));
    addClipboardActions(menuBar()->addMenu("&Edit"), m_workbench);
    QMenu* view = menuBar()->addMenu("&View");
    m_viewActions->fill(view);
    m_fullScreen = view->addAction("Fu&ll screen with large figures");
    m_fullScreen->setShortcut(Qt::Key_F11);
    m_fullScreen->setCheckable(true);
    connect(m_fullScreen, &QAction::toggled, this, &MainWindow::setPresenting);
    addEngineActions(menuBar()->addMenu("E&ngine"), m_tabs, m_models);
    QMenu* help = menuBar()->addMenu("&Help");
    help->addAction("&Tour of the cache", m_tour, &TourPanel::start);
    addHelpActions(help, this);

    // A hidden menu bar offers no shortcuts, and full screen hides it.
    for (const QAction* title : menuBar()->actions())
        addActions(title->menu()->actions());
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
    m_tabs->open(m_settings.openTab);
    m_rows->restoreState(m_settings.rows);
    m_thresh->logarithmicBox().setChecked(m_settings.logarithmicHistogram);
}

void MainWindow::pointAt(const QString& control, const QString& tab) {
    // A local method hides the sliders that the tour is about.
    m_workbench.edit([](Recipe& recipe) { recipe.isLocal = false; });
    m_tabs->open(tab);
    focusSlider(*this, control);
}

void MainWindow::makeRoomForTabs(bool isOpen) {
    m_tabs->layout()->activate();
    const int wanted = isOpen ? 17 * fontMetrics().height() + 12 : m_tabs->maximumHeight();
    m_rows->setSizes({height() - wanted, wanted});
}

void MainWindow::setPresenting(bool presenting) {
    menuBar()->setVisible(!presenting);
    m_columns->widget(2)->setVisible(!presenting);
    m_stage->setVisible(presenting);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
    if (presenting)
        statusBar()->showMessage("Esc leaves full screen", 4000);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (m_files.isSaving()) {
        // The window closes once the save is done, and stays to show why if it fails.
        const auto closing = connect(&m_files, &FileActions::saved, this, &QWidget::close, Qt::SingleShotConnection);
        connect(
            &m_workbench, &Workbench::refused, this, [closing] { disconnect(closing); }, Qt::SingleShotConnection);
        event->ignore();
        return;
    }
    m_fullScreen->setChecked(false);
    m_settings.geometry = saveGeometry();
    m_settings.columns = m_columns->saveState();
    m_settings.rows = m_rows->saveState();
    m_settings.openTab = m_tabs->openTitle();
    m_settings.logarithmicHistogram = m_thresh->logarithmicBox().isChecked();
    try {
        m_settings.save();
    } catch (const Error& error) {
        printError(error.what());
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    if (const QString path = droppedFile(*event->mimeData()); path.endsWith(".cl", Qt::CaseInsensitive)) {
        m_tabs->open("Kernel");
        m_models.kernel.open(path);
    } else {
        open(path);
    }
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace umatscope
