#include "gui/window/manual/ManualPage.h"

#include "gui/look/Theme.h"
#include "gui/window/manual/ManualText.h"

#include <QResizeEvent>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

#include <utility>

namespace umatscope {
namespace {

constexpr int pageMargin = 16;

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

ManualPage::ManualPage() {
    setAccessibleName("Manual");
    setOpenLinks(false);
    // A scroll bar that came and went would change the pictures' width, and with it the need for the bar.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    document()->setDocumentMargin(pageMargin);
}

void ManualPage::display(const QUrl& address, const QStringList& words) {
    m_page = address.adjusted(QUrl::RemoveFragment);
    setMarkdown(manualMarkdown(m_page));
    QTextCursor editing(document());
    editing.beginEditBlock();
    loosen(*document(), colourOf(Surface::Raised, palette()));
    editing.endEditBlock();
    fitPictures();

    QTextBlock heading = document()->begin();
    while (heading.isValid() &&
           (heading.blockFormat().headingLevel() == 0 || anchorOf(heading.text()) != address.fragment()))
        heading = heading.next();
    // Qt lays a long page out in portions, and asking for its size finishes that.
    document()->size();
    verticalScrollBar()->setValue(0);
    if (heading.isValid())
        verticalScrollBar()->setValue(cursorRect(QTextCursor(heading)).top());
    const int start = heading.isValid() ? heading.position() : 0;
    const QString phrase = words.join(' ');
    mark(document()->find(phrase, start).isNull() ? words : QStringList{phrase}, start);
}

void ManualPage::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fitPictures();
}

/// Qt would scale the pictures without smoothing, which makes their text unreadable.
void ManualPage::fitPictures() {
    const QString placeholder(QChar::ObjectReplacementCharacter);
    const qreal ratio = devicePixelRatioF();
    for (QTextCursor at = document()->find(placeholder); !at.isNull(); at = document()->find(placeholder, at)) {
        QTextImageFormat format = at.charFormat().toImageFormat();
        const QImage picture(':' + m_page.resolved(format.name()).path());
        const int width = std::clamp(viewport()->width() - 2 * pageMargin - 2, 1, std::max(1, picture.width()));
        document()->addResource(QTextDocument::ImageResource, format.name(),
                                picture.scaledToWidth(qRound(width * ratio), Qt::SmoothTransformation));
        format.setWidth(width);
        at.setCharFormat(format);
    }
}

void ManualPage::mark(const QStringList& words, int sectionStart) {
    QTextCharFormat marked;
    marked.setBackground(palette().highlight());
    marked.setForeground(palette().highlightedText());
    QList<ExtraSelection> marks;
    for (const QString& word : words) {
        // A word such as "a" would be marked inside most others.
        const auto flags = word.size() < 3 ? QTextDocument::FindWholeWords : QTextDocument::FindFlags();
        for (QTextCursor at = document()->find(word, 0, flags); !at.isNull(); at = document()->find(word, at, flags))
            marks.append({at, marked});
    }
    setExtraSelections(marks);
    if (QTextCursor first = document()->find(words.value(0), sectionStart); !first.isNull()) {
        first.clearSelection();
        setTextCursor(first);
    }
}

} // namespace umatscope
