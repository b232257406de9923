#include "gui/program/ProgramPanel.h"

#include "engine/platform/Error.h"
#include "gui/core/Failure.h"
#include "gui/core/Format.h"
#include "gui/history/Timeline.h"
#include "gui/look/Banner.h"
#include "gui/look/Theme.h"
#include "gui/program/CallHistoryPanel.h"
#include "gui/program/CallPanel.h"
#include "gui/program/SummaryPanel.h"
#include "gui/program/WatchBar.h"
#include "gui/program/WatchDialog.h"
#include "gui/program/WatchText.h"
#include "gui/program/WatchedCachePanel.h"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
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

ProgramPanel::ProgramPanel() : m_banner(new Banner), m_content(makeOffer()) {
    QVBoxLayout* column = makeColumn(this, 0);
    column->addWidget(m_banner);
    column->addWidget(m_content, 1);
}

ProgramPanel::~ProgramPanel() {
    // The panels refer to the watch, and a save reads its record.
    delete m_content;
    m_saving.wait();
}

QWidget* ProgramPanel::makeOffer() {
    auto* offer = new QWidget;
    offer->setAutoFillBackground(true);
    offer->setBackgroundRole(QPalette::Dark);
    Label* title = Label::heading("See what OpenCL does inside your own program");
    title->setFont(fontOf(TypeSize::Verdict, true));
    QVBoxLayout* column = makeColumn(offer, 14);
    column->addStretch(2);
    column->addWidget(title, 0, Qt::AlignHCenter);
    column->addWidget(Label::quiet("Every compile, launch and transfer, with its reason. The program needs no change."),
                      0, Qt::AlignHCenter);
    column->addLayout(makeRow({nullptr, makeButton("Watch a program…", "Ctrl+Shift+W", [this] { askForProgram(); }),
                               makeButton("Open a record…", "One that \"umatscope watch --record\" has written.",
                                          [this] {
                                              if (const QString path = QFileDialog::getOpenFileName(
                                                      this, "Open a record", {}, "Records (*.jsonl);;All files (*)");
                                                  !path.isEmpty())
                                                  QTimer::singleShot(0, this,
                                                                     [this, path] { openRecord(toPath(path)); });
                                          }),
                               nullptr}));
    column->addStretch(3);
    setFocusProxy(offer->findChild<QPushButton*>());
    return offer;
}

void ProgramPanel::openRecord(const Path& path) {
    try {
        adopt(Watch::ofRecord(path));
    } catch (const Error& error) {
        m_banner->showError(sentence(error.what()));
        emit wantsAttention();
    }
}

void ProgramPanel::askForProgram() {
    auto* dialog = new WatchDialog(m_watch ? m_watch->state().order : WatchOrder(), window());
    connect(dialog, &QDialog::rejected, dialog, &QObject::deleteLater);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        try {
            adopt(Watch::start(dialog->order()));
            dialog->deleteLater();
        } catch (const Error& error) {
            QMessageBox::warning(dialog, "Watch a program", asRichText(sentence(error.what())));
            dialog->open();
        }
    });
    dialog->open();
}

void ProgramPanel::adopt(std::unique_ptr<Watch> watch) {
    const int tab = m_tabs != nullptr ? m_tabs->currentIndex() : 0;
    delete m_content;
    m_banner->forget();
    m_saving.wait();
    m_calls = std::make_unique<CallList>(*watch);
    m_watch = std::move(watch);
    m_bar = new WatchBar(*m_watch);
    QWidget* pages = makePages();
    m_tabs->setCurrentIndex(tab);
    setFocusProxy(m_tabs);
    auto* call = new CallPanel(*m_watch);
    m_content = new QWidget;
    m_content->setLayout(makeRow({stacked({m_bar, pages}, pages), makeRule(Qt::Vertical), sideColumn(call, 276)}));
    m_content->layout()->setContentsMargins({});
    m_content->layout()->setSpacing(0);
    qobject_cast<QBoxLayout*>(layout())->addWidget(m_content, 1);
    m_content->show();
    for (QAction* action : std::as_const(m_actions))
        action->setEnabled(true);
    emit wantsAttention();
    emit titleChanged();
    m_tabs->setFocus();

    connect(m_watch.get(), &Watch::changed, this, &ProgramPanel::titleChanged);
    connect(m_watch.get(), &Watch::noticed, m_banner, &Banner::addNotice);
    connect(m_watch.get(), &Watch::failed, m_banner,
            [this](const QString& text) { m_banner->showError(sentence(text)); });
    connect(m_watch.get(), &Watch::captured, this, &ProgramPanel::captured);
    // Later, since the panels that ask are replaced.
    connect(call, &CallPanel::captureWanted, this, &ProgramPanel::askForCapture, Qt::QueuedConnection);
    connect(m_bar, &WatchBar::startWanted, this,
            [this](const WatchOrder& order) { QTimer::singleShot(0, this, [this, order] { restart(order); }); });
}

QWidget* ProgramPanel::makePages() {
    auto* timeline = new Timeline(*m_calls);
    auto* summary = new SummaryPanel(*m_watch);
    auto* history = new CallHistoryPanel(*m_watch, *m_calls);
    m_filter = new QLineEdit;
    m_filter->setAccessibleName("Filter");
    m_filter->setPlaceholderText("Filter the calls, such as: threshold compiled");
    m_filter->setClearButtonEnabled(true);
    m_filter->setTextMargins(5, 0, 0, 0);
    m_filter->setFixedWidth(46 * fontMetrics().horizontalAdvance('x'));
    m_tabs = new QTabWidget;
    m_tabs->setDocumentMode(true);
    m_tabs->tabBar()->setAccessibleName("Views of the record");
    m_tabs->addTab(summary, "Summary");
    m_tabs->addTab(history, "Calls");
    m_tabs->addTab(new WatchedCachePanel(*m_watch), "Programs");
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

void ProgramPanel::escape() {
    m_banner->dismiss();
    if (m_watch)
        m_watch->select(std::nullopt);
}

void ProgramPanel::fill(QMenu* menu) {
    menu->addAction("&Run the program again", QKeySequence("Ctrl+R"), this, [this] { m_bar->runAgain(); });
    menu->addAction("S&top the program", QKeySequence("Ctrl+."), this, [this] { m_watch->stop(); });
    menu->addSeparator();
    menu->addAction("Save the record &as…", QKeySequence("Ctrl+S"), this,
                    [this] { askForName("Save the record", "record.jsonl", &ProgramPanel::saveRecord); });
    menu->addAction("&Export a Chrome trace…", QKeySequence("Ctrl+Shift+E"), this,
                    [this] { askForName("Export a Chrome trace", "trace.json", &ProgramPanel::exportTraceTo); });
    menu->addSeparator();
    menu->addAction("&Filter", QKeySequence("Ctrl+F"), this, [this] { m_filter->setFocus(Qt::ShortcutFocusReason); });
    int tab = 0;
    for (const char* title : {"&Summary", "&Calls", "&Programs", "&Output"}) {
        menu->addAction(title, QKeySequence(QString("Alt+%1").arg(tab + 1)), this,
                        [this, tab] { m_tabs->setCurrentIndex(tab); });
        ++tab;
    }
    m_actions = menu->actions();
    for (QAction* action : std::as_const(m_actions))
        action->setEnabled(false);
}

void ProgramPanel::restart(const WatchOrder& order) {
    try {
        adopt(Watch::start(order));
    } catch (const Error& error) {
        m_banner->showError(sentence(error.what()));
    }
}

void ProgramPanel::askForName(const QString& title, const QString& name, void (ProgramPanel::*save)(const Path&)) {
    if (const QString path = QFileDialog::getSaveFileName(this, title, name); !path.isEmpty())
        (this->*save)(toPath(path));
}

void ProgramPanel::askForCapture(std::size_t launch) {
    const QString name = qs(m_watch->events()[launch].facts->name) + ".umscapture";
    if (const QString path = QFileDialog::getSaveFileName(this, "Run the program again, and save the launch", name);
        !path.isEmpty())
        capture(launch, toPath(path));
}

void ProgramPanel::saveRecord(const Path& path) {
    saveInBackground(path, [record = m_watch->state().record, path] { copyRecord(record, path); });
}

void ProgramPanel::exportTraceTo(const Path& path) {
    saveInBackground(path, [record = m_watch->state().record, path] { exportTrace(record, path); });
}

void ProgramPanel::saveInBackground(const Path& path, const std::function<void()>& save) {
    // A new task would take the place of one that has not ended.
    m_saving.wait();
    emit said("Saving " + pathText(path));
    m_saving.start([this, path, save](const std::stop_token&) -> TaskThread::Continuation {
        try {
            save();
            return [this, path] { emit said("Saved " + pathText(path)); };
        } catch (const std::exception& error) {
            return [this, failure = Failure::from(error)] {
                emit said({});
                m_banner->addKeptError(sentence(failure.message));
            };
        }
    });
}

} // namespace umatscope
