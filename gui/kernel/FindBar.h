#pragma once

#include "gui/kernel/CodeEditor.h"
#include "gui/look/Label.h"

class QLineEdit;

namespace umatscope {

/// A line under an editor for finding text (Ctrl+F, F3) and going to a line (Ctrl+G). It shows only while in use.
class FindBar : public QWidget {
    Q_OBJECT
public:
    /// The keys work wherever the focus is within `scope`.
    FindBar(CodeEditor& editor, QWidget* scope);

private:
    enum class Mode : bool { Text, Line };

    void open(Mode mode);
    void follow(const QString& typed);
    void findNext(QTextDocument::FindFlags direction);
    void leave();

    CodeEditor& m_editor;
    Mode m_mode = Mode::Text;
    QString m_wanted;
    Label* m_title = Label::quiet();
    QLineEdit* m_field;
    Label* m_outcome = Label::quiet();
};

} // namespace umatscope
