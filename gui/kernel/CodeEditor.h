#pragma once

#include "gui/kernel/BuildProblems.h"

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace umatscope {

/// An editor for OpenCL C, with line numbers, highlighting and marks on the lines that have problems.
class CodeEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    CodeEditor();

    /// As one step that Undo takes back.
    void replaceText(const QString& text);

    /// The marks move with their lines as the text is edited.
    void markProblems(const QList<BuildProblem>& problems);
    void goTo(int line, int column);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void placeGutter();
    void paintGutter();

    QWidget* m_gutter;
    QSyntaxHighlighter* m_highlighter;
};

} // namespace umatscope
