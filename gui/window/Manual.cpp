#include "gui/window/Manual.h"

#include "gui/look/Theme.h"
#include "gui/look/WidgetMakers.h"

#include <QDesktopServices>
#include <QDir>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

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

/// Qt sets Markdown without any space, and lets code run out of the page.
void loosen(QTextDocument& page, const QColor& behindCode) {
    QVariant language;
    for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        const QVariant before = std::exchange(language, format.property(QTextFormat::BlockCodeLanguage));
        const bool isCode = language.isValid();
        if (isCode)
            format.setBackground(behindCode);
        format.setNonBreakableLines(false);
        format.setBottomMargin(0);
        format.setTopMargin(cursor.currentTable() != nullptr || (isCode && language == before) ? 0
                            : format.headingLevel() > 1                                        ? 22
                                                                                               : 9);
        cursor.setBlockFormat(format);
    }
    for (QTextFrame* frame : page.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setCellPadding(5);
            format.setCellSpacing(0);
            format.setBorder(1);
            format.setBorderBrush(behindCode);
            format.setBorderCollapse(true);
            format.setTopMargin(9);
            table->setFormat(format);
        }
    }
}

} // namespace

Manual::Manual() : m_pages(new QListWidget), m_text(new QTextBrowser) {
    m_pages->setAccessibleName("Pages of the manual");
    m_pages->setFixedWidth(230);
    m_pages->setSpacing(2);
    m_pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_text->setAccessibleName("Manual");
    m_text->setOpenLinks(false);
    m_text->document()->setDocumentMargin(16);
    QStringList files = QStringList{"jobs.md", "window.md"} + QDir(":/docs").entryList();
    files.removeDuplicates();
    for (const QString& file : std::as_const(files))
        (new QListWidgetItem(file.endsWith(".cl") ? file : manualPage(file).section('\n', 0, 0).mid(2), m_pages))
            ->setData(Qt::UserRole, file);
    setLayout(makeRow({m_pages, m_text}));
    layout()->setContentsMargins({});
    connect(m_pages, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* page) { showPage(page->data(Qt::UserRole).toString()); });
    connect(m_text, &QTextBrowser::anchorClicked, this, &Manual::follow);
    m_pages->setCurrentRow(0);
}

void Manual::showPage(const QString& file) {
    static const QRegularExpression picture(R"(^!\[.*$)", QRegularExpression::MultilineOption);
    const QString text = manualPage(file);
    m_text->setMarkdown(file.endsWith(".cl") ? "```c\n" + text + "```" : QString(text).remove(picture));
    loosen(*m_text->document(), colourOf(Surface::Raised, palette()));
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
