#include "gui/kernel/CodeEditor.h"

#include "gui/kernel/KernelHighlighter.h"
#include "gui/look/Theme.h"

#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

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

CodeEditor::CodeEditor() : m_gutter(new QWidget(this)), m_highlighter(new KernelHighlighter(document())) {
    setFont(codeFont());
    setLineWrapMode(NoWrap);
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    setAccessibleDescription("Tab indents, and Ctrl+Tab leaves the editor.");
    m_gutter->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::placeGutter);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, qOverload<>(&QWidget::update));
}

void CodeEditor::replaceText(const QString& text) {
    const int line = textCursor().blockNumber() + 1;
    const int scroll = verticalScrollBar()->value();
    QTextCursor all(document());
    all.select(QTextCursor::Document);
    all.insertText(text);
    setExtraSelections({});
    goTo(line, 1);
    verticalScrollBar()->setValue(scroll);
}

void CodeEditor::markProblems(const QList<BuildProblem>& problems) {
    QList<QTextEdit::ExtraSelection> marks;
    for (const BuildProblem& problem : problems) {
        const QTextBlock block = document()->findBlockByNumber(problem.line - 1);
        if (!block.isValid())
            continue;
        QTextCharFormat format;
        format.setBackground(blend(palette().base().color(),
                                   colourOf(problem.isError ? Tone::Failed : Tone::Compiled, palette()), 0.2F));
        format.setProperty(QTextFormat::FullWidthSelection, true);
        marks.append({QTextCursor(block), format});
    }
    setExtraSelections(marks);
    m_gutter->update();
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
    setViewportMargins(width, 0, 0, 0);
    m_gutter->setGeometry(contentsRect().left(), contentsRect().top(), width, viewport()->height());
}

void CodeEditor::paintGutter() {
    QPainter painter(m_gutter);
    painter.fillRect(m_gutter->rect(), palette().alternateBase());
    const QList<QTextEdit::ExtraSelection> marks = extraSelections();
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const double top = blockBoundingGeometry(block).translated(contentOffset()).top();
        if (top > m_gutter->height())
            break;
        const bool marked = std::ranges::any_of(marks, [&](const auto& mark) { return mark.cursor.block() == block; });
        painter.setPen(marked ? colourOf(Tone::Failed, palette()) : quietText(palette()));
        painter.drawText(QRectF(0, top, m_gutter->width() - 6, fontMetrics().height()), Qt::AlignRight,
                         (marked ? "! " : "") + QString::number(block.blockNumber() + 1));
    }
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched != m_gutter || event->type() != QEvent::Paint)
        return QPlainTextEdit::eventFilter(watched, event);
    paintGutter();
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
