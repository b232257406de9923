#pragma once

#include "gui/cache/CacheControl.h"
#include "gui/core/History.h"
#include "gui/kernel/KernelDocument.h"
#include "gui/look/TabDrawer.h"
#include "gui/tune/TuningControl.h"

class QMenu;

namespace umatscope {

/// The models behind the tabs. They outlive the widgets that show them.
struct TabModels {
    TabModels(Workbench& bench, const QString& draftFolder);

    /// Ends long work, such as an edited kernel that hangs, be it in a run or in a sweep.
    void stop();

    Workbench& workbench;
    History history;
    CacheControl cache;
    TuningControl tuning;
    KernelDocument kernel;
};

/// The drawer with every tab but the editor's, and the strip of recent runs beside its bar.
TabDrawer* makeTabs(TabModels& models);

/// Fills the Engine menu: running and stopping, and a key for each tab.
void addEngineActions(QMenu* menu, TabDrawer* tabs, TabModels& models);

} // namespace umatscope
