#include "gui/kernel/FindBar.h"

#include "gui/look/WidgetMakers.h"

#include <QApplication>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QShortcut>

namespace umatscope {

FindBar::FindBar(CodeEditor& editor, QWidget* scope) : m_editor(editor), m_field(new QLineEdit) {
    m_field->setAccessibleName("Find or go to line");
    m_outcome->setObjectName("found");
    setLayout(makeRow({m_title, m_field, m_outcome}));
    layout()->setContentsMargins({});
    const auto onShortcut = [&](const char* keys, const std::function<void()>& action) {
        new QShortcut(QKeySequence(keys), scope, this, action, Qt::WidgetWithChildrenShortcut);
    };
    onShortcut("Ctrl+F", [this] { open(Mode::Text); });
    onShortcut("Ctrl+G", [this] { open(Mode::Line); });
    onShortcut("F3", [this] { findNext({}); });
    onShortcut("Shift+F3", [this] { findNext(QTextDocument::FindBackward); });
    connect(m_field, &QLineEdit::textEdited, this, &FindBar::follow);
    connect(m_field, &QLineEdit::returnPressed, this, [this] {
        if (m_mode == Mode::Line)
            leave();
        else
            findNext(QApplication::keyboardModifiers().testFlag(Qt::ShiftModifier) ? QTextDocument::FindBackward
                                                                                   : QTextDocument::FindFlags());
    });
    onKey(m_field, Qt::Key_Escape, [this] { leave(); });
    hide();
}

void FindBar::open(Mode mode) {
    m_mode = mode;
    if (const QString selected = m_editor.textCursor().selectedText();
        !selected.isEmpty() && !selected.contains(QChar::ParagraphSeparator))
        m_wanted = selected;
    m_title->setText(mode == Mode::Text ? "Find" : "Go to line");
    m_field->setText(mode == Mode::Text ? m_wanted : "");
    m_outcome->setText(mode == Mode::Text ? "" : QString("of %1").arg(m_editor.blockCount()));
    show();
    m_field->setFocus();
    m_field->selectAll();
}

void FindBar::follow(const QString& typed) {
    if (m_mode == Mode::Line) {
        if (const int line = typed.toInt(); line > 0)
            m_editor.goTo(line, 1);
        return;
    }
    m_wanted = typed;
    // A longer word may still match where the shorter one did.
    QTextCursor start = m_editor.textCursor();
    start.setPosition(start.selectionStart());
    m_editor.setTextCursor(start);
    findNext({});
}

void FindBar::findNext(QTextDocument::FindFlags direction) {
    QTextCursor found = m_editor.document()->find(m_wanted, m_editor.textCursor(), direction);
    if (found.isNull())
        found =
            m_editor.document()->find(m_wanted, direction ? m_editor.document()->characterCount() - 1 : 0, direction);
    if (!found.isNull())
        m_editor.setTextCursor(found);
    m_outcome->setText(m_wanted.isEmpty() ? ""
                       : found.isNull()
                           ? "not found"
                           : QString("%1 in all").arg(m_editor.toPlainText().count(m_wanted, Qt::CaseInsensitive)));
}

void FindBar::leave() {
    m_editor.setFocus();
    hide();
}

} // namespace umatscope
