#pragma once

#include "gui/core/Workbench.h"
#include <QWidget>

namespace umatscope {

class NumberControl;

/// The values that the view shows as black and as white. They never change a result.
class ContrastPanel : public QWidget {
public:
    explicit ContrastPanel(Workbench& workbench);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void set(std::optional<Range> contrast);
    void refresh();

    Workbench& m_workbench;
    NumberControl* m_black;
    NumberControl* m_white;
};

} // namespace umatscope
