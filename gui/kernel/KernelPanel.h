#pragma once

#include "gui/kernel/CodeEditor.h"
#include "gui/kernel/KernelOutputPanel.h"
#include "gui/kernel/Profiler.h"
#include "gui/kernel/document/KernelDocument.h"
#include "gui/look/Label.h"

class QComboBox;
class QDoubleSpinBox;
class QLineEdit;
class QPushButton;
class QSplitter;

namespace umatscope {

/// The Kernel workspace's left part: the editor, where its kernel runs and with which options, and what came of it.
class KernelPanel : public QWidget {
    Q_OBJECT
public:
    KernelPanel(Workbench& workbench, KernelDocument& document, Debugger& debugger, const std::function<void()>& stop);

    /// Puts a widget between the toolbar and the editor.
    void addBar(QWidget* bar);
    void toggleProbing();
    void toggleCost();

    /// Goes back to the result, and takes the values and the costs beside the lines away.
    void endProbing();

private:
    QLayout* makeToolbar(const std::function<void()>& stop);
    QWidget* makeSide();
    void showText();
    void showNotes();
    void showState();
    QString stateText() const;

    Workbench& m_workbench;
    KernelDocument& m_document;
    Debugger& m_debugger;
    Profiler* m_profiler;
    QPushButton* m_probe = nullptr;
    QPushButton* m_cost = nullptr;
    CodeEditor* m_editor = new CodeEditor;
    KernelOutputPanel* m_output;
    QSplitter* m_body;
    Label* m_state = Label::paragraph();
    QComboBox* m_place;
    QComboBox* m_entry;
    QStringList m_listedNames;
    QLineEdit* m_options;
    QDoubleSpinBox* m_timeLimit;
    Label* m_limits = Label::paragraph();
};

} // namespace umatscope
