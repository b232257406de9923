#pragma once

#include "engine/userkernel/source/BuildLog.h"
#include "gui/kernel/SideNotes.h"

#include <QPlainTextEdit>
#include <QTimer>

class QSyntaxHighlighter;

namespace umatscope {

/// An editor for OpenCL C, with line numbers, highlighting marks on the lines that have problems, and a column of
/// notes.
class CodeEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    CodeEditor();

    /// As one step that Undo takes back.
    void replaceText(const QString& text);

    /// The marks move with their lines as the text is edited.
    void markProblems(const std::vector<BuildProblem>& problems);
    void goTo(int line, int column);

    /// Puts each into a column beside its line. Without any, the column goes.
    void setNotes(SideNotes notes);
    /// For the lines that the preprocessor has left out.
    void dimLines(const std::vector<int>& lines);
    /// Empty for a line that has none.
    QString noteAt(int line) const;

    /// While it is on, `pointedAt` tells of the name on which the mouse or the cursor rests, or of the selection.
    void setPointing(bool isOn);

signals:
    void pointedAt(int line, const QString& expression);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void placeGutter();
    void paintGutter();
    void paintNotes();
    /// Calls `visit` with each line in sight, and the area of the viewport that it takes.
    void forEachLine(const std::function<void(const QTextBlock&, const QRectF&)>& visit) const;
    void pointAt(QTextCursor place);
    void showMarks();

    QWidget* m_gutter;
    QWidget* m_noteColumn;
    QSyntaxHighlighter* m_highlighter;
    SideNotes m_notes;
    QList<QTextEdit::ExtraSelection> m_dimmed;
    QList<QTextEdit::ExtraSelection> m_marks;
    bool m_isPointing = false;
    QTextCursor m_pointed;
    QTimer m_resting;
};

} // namespace umatscope
