#pragma once

#include "gui/model/Workbench.h"
#include "gui/widgets/NumberControl.h"

namespace umatscope {

/// The sliders of a local method: the window, and its offset or k. It shows only while such a method is chosen.
class LocalPanel : public QWidget {
    Q_OBJECT

public:
    explicit LocalPanel(Workbench& workbench);

private:
    void refresh();

    Workbench& m_workbench;
    NumberControl* m_window;
    NumberControl* m_offset;
    NumberControl* m_k;
};

} // namespace umatscope
