#pragma once

#include "gui/model/KernelDocument.h"
#include "gui/widgets/CodeEditor.h"
#include "gui/widgets/Label.h"

class QDoubleSpinBox;
class QLineEdit;
class QListWidget;

namespace umatscope {

/// The Kernel tab: the editor, its build options and the problems of the last build or run.
class KernelPanel : public QWidget {
    Q_OBJECT

public:
    KernelPanel(Workbench& workbench, KernelDocument& document, const std::function<void()>& stop);

private:
    QLayout* makeToolbar(const std::function<void()>& stop);
    QWidget* makeSide();
    void chooseFile();
    void save(bool underNewName);
    void showText();
    void showState();
    void showOutcome();
    void showProblems(const QList<BuildProblem>& problems);
    void showFailure(const Failure& failure);

    Workbench& m_workbench;
    KernelDocument& m_document;
    CodeEditor* m_editor = new CodeEditor;
    Label* m_state = Label::quiet();
    QLineEdit* m_options;
    QDoubleSpinBox* m_timeLimit;
    QListWidget* m_list;
    QList<BuildProblem> m_problems;
};

} // namespace umatscope
