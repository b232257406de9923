#pragma once

#include "gui/model/Workbench.h"
#include "gui/widgets/Label.h"
#include "gui/widgets/NumberControl.h"

class QComboBox;
class QPushButton;

namespace umatscope {

/// The slider for the stride and, under "More", the vector width and the local size.
class LaunchPanel : public QWidget {
    Q_OBJECT

public:
    explicit LaunchPanel(Workbench& workbench);

    /// The positions of the stride slider that are compiled already.
    void setMarks(const QList<int>& positions) { m_stride->slider()->setMarks(positions); }

private:
    QWidget* makeMore();
    void takeLocalSize();
    void refresh();

    Workbench& m_workbench;
    NumberControl* m_stride;
    QComboBox* m_width;
    QComboBox* m_local;
    Label* m_source = Label::quiet();
    QPushButton* m_reset;
    std::size_t m_listedGroupLimit = 0;
};

} // namespace umatscope
