#pragma once

#include "gui/core/Workbench.h"
#include "gui/kernel/BuildProblems.h"

#include <QTabWidget>

class QListWidget;
class QPlainTextEdit;

namespace umatscope {

/// What the user's kernel has to say: its problems and its printf output.
class KernelOutputPanel : public QTabWidget {
    Q_OBJECT
public:
    explicit KernelOutputPanel(Workbench& workbench);

    void showProblems(const QList<BuildProblem>& problems);

signals:
    void problemsChanged(const QList<umatscope::BuildProblem>& problems);
    void problemPicked(const umatscope::BuildProblem& problem);

private:
    void showOutcome();
    void showFailure(const Failure& failure);
    void showPrinted(const std::string& printed);

    Workbench& m_workbench;
    QListWidget* m_list;
    QPlainTextEdit* m_printed;
    QList<BuildProblem> m_problems;
};

} // namespace umatscope
