#pragma once

#include "gui/core/Workbench.h"
#include "gui/look/Label.h"
#include "gui/look/controls/ParameterControl.h"
#include <QCheckBox>

class QPushButton;

namespace umatscope {

/// A control for each parameter of the selection. Only those that the chosen method has are shown.
class SelectionPanel : public QWidget {
    Q_OBJECT

public:
    /// `userKernelControls` stand in for the usual controls of those parameters, and keep themselves up to date.
    SelectionPanel(Workbench& workbench, const std::map<std::string, QWidget*>& userKernelControls);

    /// The positions of a parameter's slider that are compiled already.
    void setMarks(const QString& parameter, const QList<int>& positions);

    /// The control of a parameter that has the usual one.
    ParameterControl& control(std::string_view parameter) const;

signals:
    /// The keyboard should go back to a slider.
    void left();
    /// A user's kernel has brought other controls.
    void rebuilt();

private:
    QWidget* makeDisclosure(QWidget* more);
    void refresh();

    Workbench& m_workbench;
    std::map<std::string, QWidget*> m_controls;
    QWidget* m_moreSection = new QWidget;
    Label* m_source = Label::quiet();
    QPushButton* m_reset;
    QCheckBox* m_asOpenCv = nullptr;
};

} // namespace umatscope
