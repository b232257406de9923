#include "gui/window/MainWindow.h"

#include "gui/headless/Console.h"
#include "gui/panels/ControlsPanel.h"
#include "gui/panels/DevicePicker.h"
#include "gui/panels/RunPanel.h"
#include "gui/panels/ViewPanel.h"
#include "gui/support/Format.h"
#include "gui/widgets/Banner.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScrollArea>
#include <QSplitter>
#include <QStatusBar>

namespace umatscope {
namespace {

/// A column beside the image, `characters` wide, that scrolls where the screen is too low for it.
QWidget* sideColumn(const QList<QWidget*>& panels, int characters) {
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(10, 8, 10, 6);
    layout->setSpacing(8);
    for (QWidget* panel : panels)
        layout->addWidget(panel);
    layout->addStretch();
    auto* column = new QScrollArea;
    column->setWidget(content);
    column->setWidgetResizable(true);
    column->setFrameShape(QFrame::NoFrame);
    column->setFocusPolicy(Qt::NoFocus);
    column->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    column->setMinimumWidth(characters * column->fontMetrics().horizontalAdvance('x'));
    return column;
}

QString droppedFile(const QMimeData& data) {
    return data.hasUrls() ? data.urls().first().toLocalFile() : QString();
}

} // namespace

MainWindow::MainWindow(const Recipe& recipe, const Storage& storage, const QString& settingsPath)
    : m_settings(settingsPath), m_workbench(recipe, storage), m_files(m_workbench, m_settings, this),
      m_banner(new Banner), m_view(new ViewPanel(m_workbench)), m_columns(new QSplitter) {
    applyTheme(m_settings.theme);
    setWindowTitle("UMatScope");
    setAcceptDrops(true);
    buildPanels();
    buildMenus();
    connectMessages();
    resize(1280, 720);
    restoreGeometry(m_settings.geometry);
    m_columns->restoreState(m_settings.columns);
}

MainWindow::~MainWindow() {
    // The panels refer to the workbench, so they must go before it does.
    delete centralWidget();
}

void MainWindow::buildPanels() {
    auto* controls = new ControlsPanel(m_workbench);
    auto* run = new RunPanel(m_workbench);
    connect(controls, &ControlsPanel::refused, this, &MainWindow::showError);
    connect(m_view, &ImageView::painted, run, &RunPanel::showPaintTime, Qt::QueuedConnection);

    auto* middle = new QWidget;
    auto* stack = new QVBoxLayout(middle);
    stack->setContentsMargins({});
    stack->setSpacing(0);
    stack->addWidget(m_banner);
    stack->addWidget(m_view, 1);

    m_columns->addWidget(sideColumn({controls}, 36));
    m_columns->addWidget(middle);
    m_columns->addWidget(sideColumn({new DevicePicker(m_workbench), run}, 40));
    m_columns->setChildrenCollapsible(false);
    m_columns->setStretchFactor(1, 1);
    m_columns->setSizes({1, 1000, 1});
    setCentralWidget(m_columns);
    controls->focusThresh();
}

void MainWindow::buildMenus() {
    m_files.fill(menuBar()->addMenu("&File"));
}

void MainWindow::connectMessages() {
    const auto showFailure = [this](const Failure& failure) { showError(failure.message); };
    connect(&m_workbench, &Workbench::documentChanged, this, &MainWindow::showDocument);
    connect(&m_workbench, &Workbench::outcomeChanged, this, &MainWindow::showRunNotices);
    connect(&m_workbench, &Workbench::openFailed, this, showFailure);
    connect(&m_workbench.engine(), &EngineWorker::workFailed, this, showFailure);
    connect(&m_workbench, &Workbench::runFailed, this, [this](const Failure& failure) {
        showError(failure.message);
        m_errorIsOfRun = true;
    });
    connect(&m_files, &FileActions::failed, this, &MainWindow::showError);
    connect(&m_files, &FileActions::done, this,
            [this](const QString& message) { statusBar()->showMessage(message, 4000); });
    m_banner->addNotice(m_settings.notice());
}

void MainWindow::showError(const QString& message) {
    m_errorIsOfRun = false;
    m_banner->showError(sentence(message));
}

void MainWindow::showDocument() {
    const Document& document = m_workbench.document();
    // Qt takes "[*]" in a title for a placeholder, and a doubled one for itself.
    setWindowTitle(document.title().replace("[*]", "[*][*]") + " – UMatScope");
    // What was said at start-up outlasts the first image.
    if (std::exchange(m_hadDocument, true))
        m_banner->forget();
    for (const std::string& notice : document.decoded.notices)
        m_banner->addNotice(qs(notice));
}

void MainWindow::showRunNotices() {
    if (!m_workbench.isStale() && std::exchange(m_errorIsOfRun, false))
        m_banner->showError({});
    for (const std::string& notice : m_workbench.outcome().report.notices)
        m_banner->addNotice(qs(notice));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (m_files.hasWaitingSave()) {
        connect(&m_files, &FileActions::done, this, &QWidget::close, Qt::SingleShotConnection);
        event->ignore();
        return;
    }
    m_settings.geometry = saveGeometry();
    m_settings.columns = m_columns->saveState();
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
    open(droppedFile(*event->mimeData()));
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace umatscope
