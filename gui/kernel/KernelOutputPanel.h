#pragma once

#include "engine/userkernel/source/BuildLog.h"
#include "gui/kernel/Debugger.h"

#include <QTabWidget>

class QListWidget;
class QPlainTextEdit;

namespace umatscope {

class BufferPanel;

/// What the user's kernel has to say: its problems, its printf output, and its buffers of results.
class KernelOutputPanel : public QTabWidget {
    Q_OBJECT

public:
    KernelOutputPanel(Workbench& workbench, Debugger& debugger);

    /// Those of the build and the run. The debugger's follow them in the list.
    void showProblems(const std::vector<BuildProblem>& problems);

signals:
    void problemsChanged(const std::vector<umatscope::BuildProblem>& problems);
    void problemPicked(const umatscope::BuildProblem& problem);
    /// A page needs more height than a few lines.
    void roomWanted();

private:
    void showOutcome();
    void showFailure(const Failure& failure);
    void showPrinted(const std::string& printed);
    void showBuffers(const std::shared_ptr<const std::vector<ResultBuffer>>& buffers);
    void fillList();
    QStringList remarks(bool hasProblems) const;

    Workbench& m_workbench;
    Debugger& m_debugger;
    QListWidget* m_list;
    QPlainTextEdit* m_printed;
    BufferPanel* m_buffers;
    std::vector<BuildProblem> m_ofRun;
    /// What the list holds.
    std::vector<BuildProblem> m_problems;
    QStringList m_remarks;
};

} // namespace umatscope
