#pragma once

#include "gui/model/Workbench.h"
#include "gui/widgets/NumberControl.h"

namespace umatscope {

/// The slider for the stride.
class LaunchPanel : public QWidget {
    Q_OBJECT

public:
    explicit LaunchPanel(Workbench& workbench);

private:
    void refresh();

    Workbench& m_workbench;
    NumberControl* m_stride;
};

} // namespace umatscope
