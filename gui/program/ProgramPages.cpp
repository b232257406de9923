#include "gui/program/ProgramPages.h"

#include "gui/look/Label.h"
#include "gui/look/Segments.h"
#include "gui/look/WidgetMakers.h"
#include "gui/program/LineTable.h"
#include "gui/program/WatchedCachePanel.h"
#include "gui/program/calls/CallHistoryPanel.h"
#include "gui/program/calls/Timeline.h"

#include <QAction>
#include <QLineEdit>
#include <QScrollBar>
#include <QStackedWidget>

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

ProgramPages::ProgramPages(Inspection& inspection, LiveValues& values)
    : m_calls(inspection.watch()), m_pictures(new CallPictures(values)), m_filter(new QLineEdit),
      m_pages(new QStackedWidget) {
    Watch& watch = inspection.watch();
    for (const auto& [title, page] : QList<std::pair<const char*, QWidget*>>{{"Picture", m_pictures},
                                                                             {"Lines", makeLineTable(inspection)},
                                                                             {"Calls", makeCallsPage(watch)},
                                                                             {"Programs", new WatchedCachePanel(watch)},
                                                                             {"Console", makeOutputPage(watch)}}) {
        const auto which = static_cast<Page>(m_pages->addWidget(page));
        m_titles.emplace_back(new QAction(title, this))->setCheckable(true);
        connect(m_titles.last(), &QAction::triggered, this, [this, which] { open(which); });
    }
    auto* bar = new QWidget;
    bar->setAutoFillBackground(true);
    bar->setBackgroundRole(QPalette::Dark);
    bar->setFixedHeight(spacing::barHeight);
    bar->setLayout(makeRow({nullptr, new Segments(m_titles, "Page"), nullptr}));
    bar->layout()->setContentsMargins({});
    QVBoxLayout* column = makeColumn(this, 0);
    column->addWidget(bar);
    column->addWidget(m_pages, 1);
    open(Page::Lines);
}

ProgramPages::~ProgramPages() {
    // Its pages refer to the list of calls.
    delete m_pages;
}

QWidget* ProgramPages::makeCallsPage(Watch& watch) {
    auto* timeline = new Timeline(m_calls);
    m_filter->setAccessibleName("Filter");
    m_filter->setPlaceholderText("Filter, such as: threshold compiled");
    m_filter->setClearButtonEnabled(true);
    m_filter->setTextMargins(5, 0, 0, 0);
    m_filter->setFixedWidth(250);
    connect(timeline, &Timeline::picked, &watch, &Watch::select);
    connect(m_filter, &QLineEdit::textChanged, &m_calls, &CallList::setFilter);

    auto* page = new QWidget;
    QVBoxLayout* layout = makePageLayout(page);
    layout->addLayout(makeRow({Label::legend("■ compiled", Tone::Compiled), Label::legend("■ disk", Tone::Disk),
                               Label::legend("■ memory", Tone::Memory), Label::legend("■ failed", Tone::Failed),
                               Label::quiet("■ transfer"), nullptr, m_filter}));
    layout->addWidget(timeline);
    layout->addWidget(new CallHistoryPanel(watch, m_calls), 1);
    return page;
}

ProgramPages::Page ProgramPages::page() const {
    return static_cast<Page>(m_pages->currentIndex());
}

void ProgramPages::open(Page page) {
    m_pages->setCurrentIndex(static_cast<int>(page));
    for (QAction* title : std::as_const(m_titles))
        title->setChecked(title == m_titles[static_cast<int>(page)]);
}

void ProgramPages::focusFilter() {
    open(Page::Calls);
    m_filter->setFocus(Qt::ShortcutFocusReason);
}

} // namespace umatscope
