#pragma once

#include "engine/userkernel/binding/BoundPass.h"
#include "gui/kernel/Debugger.h"

#include <QWidget>

class QAbstractButton;
class QToolButton;

namespace umatscope {

/// The passes of the edited kernel, each with its picture and its time. A click shows that pass in the large picture.
/// It is hidden for a single pass.
class PassBar : public QWidget {
    Q_OBJECT
public:
    PassBar(Workbench& workbench, Debugger& debugger);

    void display(const std::vector<BoundPass>& passes);
    /// Null if the kernel has not run.
    void showTimes(const StepReport* done);
    /// The chosen one, which is the last until the user picks another.
    std::size_t pass() const;

signals:
    void chosen();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void askForPictures();

    Workbench& m_workbench;
    Debugger& m_debugger;
    std::vector<std::string> m_entries;
    std::vector<QToolButton*> m_buttons;
    /// The mean of each kernel's launches.
    std::map<std::string, double> m_times;
    bool m_arePicturesDue = false;
    bool m_isAsking = false;
};

} // namespace umatscope
