#include "gui/window/manual/Manual.h"

#include "gui/look/WidgetMakers.h"
#include "gui/window/manual/ManualPage.h"
#include "gui/window/manual/ManualText.h"

#include <QDesktopServices>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QScrollBar>
#include <QShortcut>

namespace umatscope {

Manual::Manual()
    : m_search(new QLineEdit), m_list(new QListWidget),
      m_back(makeButton("Back", "Go back to the page before (Alt+Left).", [this] { goBack(); })),
      m_page(new ManualPage) {
    m_search->setAccessibleName("Search the manual");
    m_search->setPlaceholderText("Search (Ctrl+F)");
    m_search->setClearButtonEnabled(true);
    m_list->setAccessibleName("Pages of the manual");
    m_list->setSpacing(2);
    m_list->setWordWrap(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_back->setShortcut(QKeySequence::Back);
    m_back->setAutoDefault(false);
    auto* side = new QWidget;
    side->setFixedWidth(270);
    QVBoxLayout* column = makeColumn(side, 6);
    column->addLayout(makeRow({m_back, m_search}));
    column->addWidget(m_list);
    setLayout(makeRow({side, m_page}));
    layout()->setContentsMargins({});
    m_search->setFocus();

    new QShortcut(QKeySequence::Find, this, this, [this] {
        m_search->setFocus();
        m_search->selectAll();
    });
    connect(m_search, &QLineEdit::textChanged, this, &Manual::fillList);
    connect(m_list, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item != nullptr && !item->data(Qt::UserRole).isNull())
            follow(item->data(Qt::UserRole).toUrl());
    });
    connect(m_page, &QTextBrowser::anchorClicked, this, &Manual::follow);
    m_page->display(manualHome(), {});
    fillList();
}

/// In the search field, Enter and the arrows go through the hits, and do not close the dialog.
void Manual::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key != Qt::Key_Return && key != Qt::Key_Enter && key != Qt::Key_Down && key != Qt::Key_Up)
        event->ignore();
    else if (m_search->hasFocus() && !words().isEmpty())
        m_list->setCurrentRow(std::clamp(m_list->currentRow() + (key == Qt::Key_Up ? -1 : 1), 0, m_list->count() - 1));
}

QStringList Manual::words() const {
    return m_search->text().split(' ', Qt::SkipEmptyParts);
}

void Manual::fillList() {
    const QSignalBlocker quiet(m_list);
    const auto add = [this](const QString& text, const QUrl& address) {
        auto* item = new QListWidgetItem(text, m_list);
        address.isEmpty() ? item->setFlags(Qt::NoItemFlags) : item->setData(Qt::UserRole, address);
    };
    m_list->clear();
    if (words().isEmpty()) {
        add("Contents", manualHome());
        for (const auto& [title, address] : manualContents())
            add(address.isEmpty() ? title.toUpper() : title, address);
    }
    for (const ManualSection& hit : searchManual(words()))
        add(hit.heading == hit.pageTitle ? hit.heading : hit.pageTitle + " › " + hit.heading, hit.address);
    if (m_list->count() == 0)
        add("No section contains all these words.", {});
    markPlace();
}

void Manual::follow(const QUrl& link) {
    const QUrl address = m_page->page().resolved(link);
    if (address.scheme() != manualHome().scheme()) {
        QDesktopServices::openUrl(address);
        return;
    }
    m_visits.push_back({m_page->page(), m_page->verticalScrollBar()->value()});
    m_page->display(address, words());
    markPlace();
}

void Manual::goBack() {
    const auto [page, scroll] = m_visits.back();
    m_visits.pop_back();
    m_page->display(page, words());
    m_page->verticalScrollBar()->setValue(scroll);
    m_list->setCurrentRow(-1);
    markPlace();
}

void Manual::markPlace() {
    m_back->setEnabled(!m_visits.empty());
    const QSignalBlocker quiet(m_list);
    if (words().isEmpty())
        m_list->setCurrentIndex(
            m_list->model()
                ->match(m_list->model()->index(0, 0), Qt::UserRole, m_page->page(), 1, Qt::MatchExactly)
                .value(0));
}

} // namespace umatscope
