#pragma once

#include "gui/model/Workbench.h"
#include "gui/widgets/NumberControl.h"

namespace umatscope {

/// The slider for maxval.
class MaxvalPanel : public NumberControl {
    Q_OBJECT

public:
    explicit MaxvalPanel(Workbench& workbench);

private:
    void refresh();

    Workbench& m_workbench;
};

} // namespace umatscope
