#pragma once

#include "gui/model/CacheControl.h"
#include "gui/model/History.h"
#include "gui/model/TuningControl.h"
#include "gui/widgets/TabDrawer.h"

class QMenu;

namespace umatscope {

/// The models behind the tabs. They outlive the widgets that show them.
struct TabModels {
    explicit TabModels(Workbench& bench);

    Workbench& workbench;
    History history;
    CacheControl cache;
    TuningControl tuning;
};

/// The drawer with every tab, and the strip of recent runs beside its bar.
TabDrawer* makeTabs(TabModels& models);

/// Fills the Engine menu: a key for each tab, and running again.
void addEngineActions(QMenu* menu, TabDrawer* tabs, Workbench& workbench);

} // namespace umatscope
