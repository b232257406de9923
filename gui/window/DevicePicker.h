#pragma once

#include "gui/core/Workbench.h"

#include <QComboBox>

namespace umatscope {

/// Chooses the device that runs the kernel.
class DevicePicker : public QComboBox {
    Q_OBJECT

public:
    explicit DevicePicker(Workbench& workbench);

private:
    void fill(const DeviceList& list);

    Workbench& m_workbench;
};

} // namespace umatscope
