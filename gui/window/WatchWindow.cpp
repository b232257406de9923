#include "gui/window/WatchWindow.h"

#include "engine/platform/Error.h"
#include "gui/core/Failure.h"
#include "gui/core/Format.h"
#include "gui/history/Timeline.h"
#include "gui/look/Banner.h"
#include "gui/program/CallHistoryPanel.h"
#include "gui/program/CallPanel.h"
#include "gui/program/SummaryPanel.h"
#include "gui/program/WatchBar.h"
#include "gui/program/WatchDialog.h"
#include "gui/program/WatchText.h"
#include "gui/program/WatchedCachePanel.h"
#include "gui/window/Layout.h"
#include "gui/window/MainWindow.h"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QScrollBar>
#include <QShortcut>
#include <QStatusBar>
#include <QTabWidget>

namespace umatscope {
namespace {

QPlainTextEdit* makeOutputPage(const Watch& watch) {
    QPlainTextEdit* page = makeTextPage("Program output");
    page->setMaximumBlockCount(5000);
    page->setLineWrapMode(QPlainTextEdit::NoWrap);
    page->setPlaceholderText(watch.isLive() ? "The program has printed nothing."
                                            : "A record does not hold the output.");
    QObject::connect(&watch, &Watch::printed, page, [page, overwrites = false](const QString& text) mutable {
        QScrollBar* bar = page->verticalScrollBar();
        const bool follows = bar->value() == bar->maximum();
        QTextCursor end(page->document());
        end.movePosition(QTextCursor::End);
        // What follows a carriage return replaces its line, as a progress bar expects.
        const QStringList pieces = text.split('\r');
        for (const QString& piece : pieces) {
            overwrites = overwrites || &piece != &pieces.first();
            if (!piece.isEmpty() && std::exchange(overwrites, false) && piece.front() != '\n')
                end.movePosition(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
            end.insertText(piece);
        }
        if (follows)
            bar->setValue(bar->maximum());
    });
    return page;
}

} // namespace

WatchWindow::WatchWindow(std::unique_ptr<Watch> watch) {
    resize(1280, 720);
    buildMenus();
    statusBar();
    adopt(std::move(watch));
}

WatchWindow::~WatchWindow() {
    // The panels refer to the watch, and a save reads its record.
    delete centralWidget();
    m_saving.wait();
}

WatchWindow* WatchWindow::open(std::unique_ptr<Watch> watch) {
    auto* window = new WatchWindow(std::move(watch));
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->show();
    return window;
}

void WatchWindow::askForProgram(QWidget* parent, const WatchOrder& suggestion) {
    auto* dialog = new WatchDialog(suggestion, parent);
    connect(dialog, &QDialog::rejected, dialog, &QObject::deleteLater);
    connect(dialog, &QDialog::accepted, dialog, [dialog] {
        try {
            open(Watch::start(dialog->order()));
            dialog->deleteLater();
        } catch (const Error& error) {
            QMessageBox::warning(dialog, "Watch a program", asRichText(sentence(error.what())));
            dialog->open();
        }
    });
    dialog->open();
}

void WatchWindow::adopt(std::unique_ptr<Watch> watch) {
    const int tab = m_tabs != nullptr ? m_tabs->currentIndex() : 0;
    delete centralWidget();
    m_saving.wait();
    m_calls = std::make_unique<CallList>(*watch);
    m_watch = std::move(watch);
    m_bar = new WatchBar(*m_watch);
    m_banner = new Banner;
    QWidget* pages = makePages();
    m_tabs->setCurrentIndex(tab);
    auto* columns = new QSplitter;
    columns->addWidget(stacked({m_bar, m_banner, pages}, pages));
    auto* call = new CallPanel(*m_watch);
    columns->addWidget(sideColumn({call}, nullptr, 40));
    columns->setChildrenCollapsible(false);
    columns->setStretchFactor(0, 1);
    columns->setSizes({1000, 1});
    setCentralWidget(columns);
    m_tabs->setFocus();

    const auto showTitle = [this] { setWindowTitle(windowTitleFor(titleOf(m_watch->state()))); };
    showTitle();
    connect(m_watch.get(), &Watch::changed, this, showTitle);
    connect(m_watch.get(), &Watch::noticed, m_banner, &Banner::addNotice);
    connect(m_watch.get(), &Watch::failed, m_banner,
            [this](const QString& text) { m_banner->showError(sentence(text)); });
    connect(m_watch.get(), &Watch::captured, this, &MainWindow::openAnother);
    // Later, since the panels that ask are replaced.
    connect(call, &CallPanel::captureWanted, this, &WatchWindow::askForCapture, Qt::QueuedConnection);
    connect(m_bar, &WatchBar::startWanted, this,
            [this](const WatchOrder& order) { QTimer::singleShot(0, this, [this, order] { restart(order); }); });
}

QWidget* WatchWindow::makePages() {
    auto* timeline = new Timeline(*m_calls);
    auto* summary = new SummaryPanel(*m_watch);
    auto* history = new CallHistoryPanel(*m_watch, *m_calls);
    m_filter = new QLineEdit;
    m_filter->setAccessibleName("Filter");
    m_filter->setPlaceholderText("Filter the calls, such as: threshold compiled");
    m_filter->setClearButtonEnabled(true);
    m_filter->setFixedWidth(46 * fontMetrics().horizontalAdvance('x'));
    m_tabs = new QTabWidget;
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(summary, "Summary");
    m_tabs->addTab(history, "History");
    m_tabs->addTab(new WatchedCachePanel(*m_watch), "Cache");
    m_tabs->addTab(makeOutputPage(*m_watch), "Output");
    connect(timeline, &Timeline::picked, m_watch.get(), &Watch::select);
    connect(summary, &SummaryPanel::filterWanted, m_filter, &QLineEdit::setText);
    connect(m_filter, &QLineEdit::textChanged, history, [this, history](const QString& words) {
        m_calls->setFilter(words);
        if (!words.isEmpty())
            m_tabs->setCurrentWidget(history);
    });

    auto* pages = new QWidget;
    QVBoxLayout* layout = makePageLayout(pages);
    layout->addLayout(makeRow({Label::legend("■ compiled", Tone::Compiled), Label::legend("■ disk", Tone::Disk),
                               Label::legend("■ memory", Tone::Memory), Label::legend("■ failed", Tone::Failed),
                               Label::quiet("■ transfer"), nullptr, m_filter}));
    layout->addWidget(timeline);
    layout->addWidget(m_tabs, 1);
    return pages;
}

void WatchWindow::buildMenus() {
    QMenu* file = menuBar()->addMenu("&File");
    file->addAction("&Watch a program…", QKeySequence("Ctrl+Shift+W"), this,
                    [this] { askForProgram(this, m_watch->state().order); });
    file->addSeparator();
    file->addAction("&Save the record as…", QKeySequence("Ctrl+S"), this,
                    [this] { askForName("Save the record", "record.jsonl", &WatchWindow::saveRecord); });
    file->addAction("&Export a Chrome trace…", QKeySequence("Ctrl+Shift+E"), this,
                    [this] { askForName("Export a Chrome trace", "trace.json", &WatchWindow::exportTraceTo); });
    file->addSeparator();
    file->addAction("&Close", this, &QWidget::close)->setShortcuts({{"Ctrl+W"}, {"Ctrl+Q"}});

    QMenu* program = menuBar()->addMenu("&Program");
    program->addAction("&Run again", QKeySequence("Ctrl+R"), this, [this] { m_bar->runAgain(); });
    program->addAction("&Stop", QKeySequence("Ctrl+."), this, [this] { m_watch->stop(); });

    QMenu* view = menuBar()->addMenu("&View");
    view->addAction("&Filter", QKeySequence("Ctrl+F"), this, [this] { m_filter->setFocus(Qt::ShortcutFocusReason); });
    view->addAction("Follow the &latest launch", QKeySequence("Esc"), this, [this] {
        m_banner->dismiss();
        m_watch->select(std::nullopt);
    });
    view->addSeparator();
    int tab = 0;
    for (const char* title : {"&Summary", "&History", "&Cache", "&Output"}) {
        view->addAction(title, QKeySequence(QString("Alt+%1").arg(tab + 1)), this,
                        [this, tab] { m_tabs->setCurrentIndex(tab); });
        ++tab;
    }
}

void WatchWindow::restart(const WatchOrder& order) {
    try {
        adopt(Watch::start(order));
    } catch (const Error& error) {
        m_banner->showError(sentence(error.what()));
    }
}

void WatchWindow::askForName(const QString& title, const QString& name, void (WatchWindow::*save)(const Path&)) {
    if (const QString path = QFileDialog::getSaveFileName(this, title, name); !path.isEmpty())
        (this->*save)(toPath(path));
}

void WatchWindow::askForCapture(std::size_t launch) {
    const QString name = qs(m_watch->events()[launch].facts->name) + ".umscapture";
    if (const QString path = QFileDialog::getSaveFileName(this, "Run the program again, and save the launch", name);
        !path.isEmpty())
        capture(launch, toPath(path));
}

void WatchWindow::saveRecord(const Path& path) {
    saveInBackground(path, [record = m_watch->state().record, path] { copyRecord(record, path); });
}

void WatchWindow::exportTraceTo(const Path& path) {
    saveInBackground(path, [record = m_watch->state().record, path] { exportTrace(record, path); });
}

void WatchWindow::saveInBackground(const Path& path, const std::function<void()>& save) {
    // A new task would take the place of one that has not ended.
    m_saving.wait();
    statusBar()->showMessage("Saving " + pathText(path));
    m_saving.start([this, path, save](const std::stop_token&) -> TaskThread::Continuation {
        try {
            save();
            return [this, path] { statusBar()->showMessage("Saved " + pathText(path), 4000); };
        } catch (const std::exception& error) {
            return [this, failure = Failure::from(error)] {
                statusBar()->clearMessage();
                m_banner->addKeptError(sentence(failure.message));
            };
        }
    });
}

} // namespace umatscope
