#include "gui/kernel/CodeEditor.h"

#include "gui/core/Format.h"
#include "gui/kernel/KernelHighlighter.h"
#include "gui/look/Theme.h"

#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

namespace umatscope {

namespace {

QString indentOf(const QString& line) {
    return line.left(std::ranges::find_if(line, [](QChar c) { return c != ' ' && c != '\t'; }) - line.begin());
}

/// Of the line with the last brace that is not yet closed.
QString indentOfOpenBrace(const QString& text) {
    int depth = 0;
    for (qsizetype at = text.size() - 1; at >= 0; --at) {
        depth += static_cast<int>(text[at] == '}') - static_cast<int>(text[at] == '{');
        if (depth < 0)
            return indentOf(text.mid(text.lastIndexOf('\n', at) + 1));
    }
    return {};
}

} // namespace

CodeEditor::CodeEditor()
    : m_gutter(new QWidget(this)), m_noteColumn(new QWidget(this)), m_highlighter(new KernelHighlighter(document())) {
    setFont(codeFont(TypeSize::Caption));
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    setAccessibleDescription("Tab indents, and Ctrl+Tab leaves the editor.");
    for (QWidget* side : {m_gutter, m_noteColumn}) {
        side->installEventFilter(this);
        connect(this, &QPlainTextEdit::updateRequest, side, qOverload<>(&QWidget::update));
    }
    m_resting.setSingleShot(true);
    m_resting.setInterval(350);
    connect(&m_resting, &QTimer::timeout, this, [this] {
        showMarks();
        emit pointedAt(document()->findBlock(m_pointed.selectionEnd()).blockNumber() + 1,
                       m_pointed.selectedText().replace(QChar::ParagraphSeparator, ' '));
    });
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, [this] { pointAt(textCursor()); });
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::placeGutter);
}

void CodeEditor::replaceText(const QString& text) {
    const int line = textCursor().blockNumber() + 1;
    const int scroll = verticalScrollBar()->value();
    QTextCursor all(document());
    all.select(QTextCursor::Document);
    all.insertText(text);
    markProblems({});
    goTo(line, 1);
    verticalScrollBar()->setValue(scroll);
}

void CodeEditor::markProblems(const std::vector<BuildProblem>& problems) {
    m_marks.clear();
    for (const BuildProblem& problem : problems) {
        const QTextBlock block = document()->findBlockByNumber(problem.line - 1);
        if (!block.isValid())
            continue;
        QTextCharFormat format;
        format.setBackground(blend(palette().base().color(),
                                   colourOf(problem.isError ? Tone::Failed : Tone::Compiled, palette()), 0.2F));
        format.setProperty(QTextFormat::FullWidthSelection, true);
        QTextCursor line(block);
        line.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        m_marks.append({line, format});
    }
    showMarks();
}

void CodeEditor::showMarks() {
    QList<QTextEdit::ExtraSelection> marks = m_marks + m_dimmed;
    if (m_pointed.hasSelection()) {
        QTextCharFormat format;
        format.setBackground(blend(palette().base().color(), accentOf(palette()), 0.45F));
        marks.append({m_pointed, format});
    }
    setExtraSelections(marks);
    m_gutter->update();
}

void CodeEditor::setNotes(SideNotes notes) {
    const bool isFirst = std::exchange(m_notes, std::move(notes)).empty();
    placeGutter();
    // A kernel often starts below a screen of comments and macros.
    if (const auto first = std::ranges::find_if(
            m_notes, [](const auto& note) { return note.second.tone || note.second.barShare > 0; });
        isFirst && first != m_notes.end() && first->first > firstVisibleBlock().blockNumber() + 8)
        verticalScrollBar()->setValue(document()->findBlockByNumber(first->first - 3).firstLineNumber());
    m_noteColumn->update();
}

void CodeEditor::dimLines(const std::vector<int>& lines) {
    QTextCharFormat format;
    format.setForeground(blend(palette().base().color(), palette().text().color(), 0.35F));
    m_dimmed.clear();
    for (const int number : lines) {
        QTextCursor line(document()->findBlockByNumber(std::min(number, blockCount()) - 1));
        line.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        m_dimmed.append({line, format});
    }
    showMarks();
}

QString CodeEditor::noteAt(int line) const {
    const auto note = m_notes.find(line);
    return note == m_notes.end() ? "" : note->second.details.isEmpty() ? note->second.text : note->second.details;
}

void CodeEditor::setPointing(bool isOn) {
    m_isPointing = isOn;
    viewport()->setMouseTracking(isOn);
    m_resting.stop();
    m_pointed = {};
    showMarks();
    pointAt(textCursor());
}

/// A member or a lane comes with what holds it, and an array with its index.
void CodeEditor::pointAt(QTextCursor place) {
    static const QRegularExpression variable(
        R"((?<![\w.])([A-Za-z_]\w*+)(?!\s*\()(?:(\[(?:[^][]|(?2))*\])|(?:\.|->)\w+)*)");
    const QTextBlock block = place.block();
    const int column = place.positionInBlock();
    for (qsizetype from = 0; m_isPointing && !place.hasSelection() && from <= column;) {
        const QRegularExpressionMatch match = variable.match(block.text().section("//", 0, 0), from);
        if (!match.hasMatch() || match.capturedStart() > column)
            break;
        from = match.capturedEnd(1);
        if (from >= column && !KernelHighlighter::isColoured(match.captured(1))) {
            place.setPosition(block.position() + static_cast<int>(match.capturedStart()));
            place.setPosition(block.position() + static_cast<int>(match.capturedEnd()), QTextCursor::KeepAnchor);
        }
    }
    if (!m_isPointing || !place.hasSelection()) {
        m_resting.stop();
        return;
    }
    m_pointed = place;
    m_resting.start();
}

void CodeEditor::mouseMoveEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseMoveEvent(event);
    const QTextCursor place = cursorForPosition(event->pos());
    const bool isOnText = (cursorRect(place).center() - event->pos()).manhattanLength() < fontMetrics().height();
    if (event->buttons() == Qt::NoButton && !textCursor().hasSelection())
        pointAt(isOnText ? place : QTextCursor());
}

void CodeEditor::goTo(int line, int column) {
    const QTextBlock block = document()->findBlockByNumber(std::clamp(line, 1, blockCount()) - 1);
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + std::clamp(column, 1, block.length()) - 1);
    setTextCursor(cursor);
    centerCursor();
}

void CodeEditor::placeGutter() {
    const int width = fontMetrics().horizontalAdvance("! " + QString::number(std::max(10, blockCount()))) + 12;
    const bool hasBars = !m_notes.empty() && !m_notes.begin()->second.barText.isEmpty();
    const int noteWidth = m_notes.empty() ? 0 : contentsRect().width() * (hasBars ? 42 : 36) / 100;
    setViewportMargins(width, 0, noteWidth, 0);
    m_gutter->setGeometry(contentsRect().left(), contentsRect().top(), width, viewport()->height());
    m_noteColumn->setGeometry(viewport()->geometry().right() + 1, contentsRect().top(), noteWidth,
                              viewport()->height());
}

void CodeEditor::forEachLine(const std::function<void(const QTextBlock&, const QRectF&)>& visit) const {
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF area = blockBoundingGeometry(block).translated(contentOffset());
        if (area.top() > viewport()->height())
            break;
        visit(block, area);
    }
}

void CodeEditor::paintGutter() {
    QPainter painter(m_gutter);
    painter.fillRect(m_gutter->rect(), palette().alternateBase());
    forEachLine([&](const QTextBlock& block, const QRectF& area) {
        const bool marked =
            std::ranges::any_of(m_marks, [&](const auto& mark) { return mark.cursor.block() == block; });
        painter.setPen(marked ? colourOf(Tone::Failed, palette()) : quietText(palette()));
        painter.drawText(QRectF(0, area.top(), m_gutter->width() - 6, fontMetrics().height()), Qt::AlignRight,
                         (marked ? "! " : "") + QString::number(block.blockNumber() + 1));
    });
}

/// A note gets as many rows as its line has. What does not fit even so is in its tooltip.
void CodeEditor::paintNotes() {
    QPainter painter(m_noteColumn);
    painter.fillRect(m_noteColumn->rect(), palette().alternateBase());
    painter.setFont(fontOf(TypeSize::Caption));
    forEachLine([&](const QTextBlock& block, const QRectF& line) {
        const auto found = m_notes.find(block.blockNumber() + 1);
        if (found == m_notes.end())
            return;
        const SideNote& note = found->second;
        QRectF area(8, line.top(), m_noteColumn->width() - 12, line.height());
        if (constexpr double barWidth = 46; !note.barText.isEmpty()) {
            const QRectF bar(area.left(), area.top() + 1, barWidth, fontMetrics().height() - 2);
            painter.fillRect(bar.adjusted(0, 0, (note.barShare - 1) * barWidth, 0),
                             colourOf(Surface::Chosen, palette()));
            painter.setPen(palette().text().color());
            painter.drawText(bar.adjusted(3, -1, 0, 1), Qt::AlignVCenter, note.barText);
            area.setLeft(bar.right() + spacing::gap);
        }
        const int room = static_cast<int>(area.width()) * block.lineCount() - 40 * (block.lineCount() - 1);
        painter.setPen(note.tone ? colourOf(*note.tone, palette()) : quietText(palette()));
        painter.drawText(area, Qt::TextWordWrap, painter.fontMetrics().elidedText(note.text, Qt::ElideRight, room));
    });
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched == m_noteColumn && event->type() == QEvent::ToolTip) {
        const auto* help = dynamic_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), asRichText(noteAt(cursorForPosition({0, help->y()}).blockNumber() + 1)),
                           m_noteColumn);
        return true;
    }
    if ((watched != m_gutter && watched != m_noteColumn) || event->type() != QEvent::Paint)
        return QPlainTextEdit::eventFilter(watched, event);
    watched == m_gutter ? paintGutter() : paintNotes();
    return true;
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    const bool plain = event->modifiers() == Qt::NoModifier;
    if (isReadOnly()) {
        QPlainTextEdit::keyPressEvent(event);
        return;
    }
    if (event->key() == Qt::Key_Tab && plain) {
        insertPlainText(QString(4 - textCursor().positionInBlock() % 4, ' '));
    } else if (event->key() == Qt::Key_Tab || event->key() == Qt::Key_Backtab) {
        setTabChangesFocus(true);
        focusNextPrevChild(event->key() == Qt::Key_Tab);
        setTabChangesFocus(false);
    } else if (event->key() == Qt::Key_Return && plain) {
        const QString before = textCursor().block().text().left(textCursor().positionInBlock());
        insertPlainText('\n' + indentOf(before) + (before.trimmed().endsWith('{') ? "    " : ""));
        ensureCursorVisible();
    } else if (event->text() == "}" && textCursor().block().text().trimmed().isEmpty() &&
               !textCursor().hasSelection()) {
        QTextCursor line = textCursor();
        line.select(QTextCursor::LineUnderCursor);
        line.insertText(indentOfOpenBrace(toPlainText().left(line.selectionStart())) + '}');
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void CodeEditor::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        m_highlighter->rehighlight();
    QPlainTextEdit::changeEvent(event);
}

} // namespace umatscope
