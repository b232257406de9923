#include "gui/window/Manual.h"

#include "gui/look/WidgetMakers.h"

#include <QDesktopServices>
#include <QDir>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

namespace umatscope {
namespace {

QString manualPage(const QString& name) {
    QFile file(":/docs/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : "";
}

/// As a link names a heading.
QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

} // namespace

Manual::Manual() : m_pages(new QListWidget), m_text(new QTextBrowser) {
    m_pages->setAccessibleName("Pages of the manual");
    m_pages->setFixedWidth(230);
    m_text->setAccessibleName("Manual");
    m_text->setOpenLinks(false);
    m_text->document()->setDocumentMargin(16);
    QStringList files = QStringList{"jobs.md", "window.md"} + QDir(":/docs").entryList();
    files.removeDuplicates();
    for (const QString& file : std::as_const(files))
        (new QListWidgetItem(manualPage(file).section('\n', 0, 0).mid(2), m_pages))->setData(Qt::UserRole, file);
    setLayout(makeRow({m_pages, m_text}));
    layout()->setContentsMargins({});
    connect(m_pages, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* page) { showPage(page->data(Qt::UserRole).toString()); });
    connect(m_text, &QTextBrowser::anchorClicked, this, &Manual::follow);
    m_pages->setCurrentRow(0);
}

void Manual::showPage(const QString& file) {
    static const QRegularExpression picture(R"(^!\[.*$)", QRegularExpression::MultilineOption);
    m_text->setMarkdown(manualPage(file).remove(picture));
}

void Manual::follow(const QUrl& link) {
    if (!link.isRelative()) {
        QDesktopServices::openUrl(link);
        return;
    }
    for (int row = 0; row < m_pages->count(); ++row) {
        if (m_pages->item(row)->data(Qt::UserRole) == link.path())
            m_pages->setCurrentRow(row);
    }
    for (QTextBlock block = m_text->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == link.fragment())
            m_text->verticalScrollBar()->setValue(m_text->verticalScrollBar()->value() +
                                                  m_text->cursorRect(QTextCursor(block)).top());
    }
}

} // namespace umatscope
