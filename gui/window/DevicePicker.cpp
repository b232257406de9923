#include "gui/window/DevicePicker.h"

#include "gui/core/Format.h"

namespace umatscope {

DevicePicker::DevicePicker(Workbench& workbench) : m_workbench(workbench) {
    setAccessibleName("Device");
    setToolTip("The device that runs the kernel. Each has its own programs in the cache.");
    setPlaceholderText("Looking for devices…");
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setFixedWidth(230);
    setFocusPolicy(Qt::TabFocus);
    connect(&workbench.worker(), &EngineWorker::devicesFound, this, &DevicePicker::fill);
    connect(&workbench, &Workbench::recipeChanged, this, [this] {
        if (const int index = findData(qs(m_workbench.recipe().device)); index >= 0)
            setCurrentIndex(index);
    });
    connect(this, &QComboBox::activated, this, [this](int index) {
        m_workbench.edit([&](Recipe& recipe) { recipe.device = itemData(index).toString().toStdString(); });
    });
}

void DevicePicker::fill(const DeviceList& list) {
    for (const DeviceInfo& device : list.devices) {
        if (device.kind == DeviceKind::Host)
            addItem(qs(device.name), "host");
        else
            addItem(qs(name(device.kind)).toUpper() + ": " + shortName(device), QString::number(count()));
        setItemData(count() - 1, asRichText(qs(device.name)), Qt::ToolTipRole);
    }
    try {
        setCurrentIndex(static_cast<int>(list.find(m_workbench.recipe().device)));
    } catch (const Error&) {
        // The first run reports the selector that matches nothing.
        setPlaceholderText("Choose a device");
    }
}

} // namespace umatscope
