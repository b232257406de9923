#pragma once

#include "gui/cache/CacheControl.h"
#include "gui/core/history/History.h"
#include "gui/kernel/Debugger.h"
#include "gui/tune/TuningControl.h"

class QAction;
class QMenu;

namespace umatscope {

/// The models behind the workspaces. They outlive the widgets that show them.
struct Models {
    Models(Workbench& bench, const QString& draftFolder);

    /// Ends long work, such as an edited kernel that hangs, be it in a run or in a sweep.
    void stop();

    Workbench& workbench;
    History history;
    CacheControl cache;
    TuningControl tuning;
    KernelDocument kernel;
    Debugger debugger{workbench, kernel};
};

/// Fills the Engine menu: running and stopping.
void addEngineActions(QMenu* menu, Models& models);

/// Hides an action while a capture is open.
void offerForImagesOnly(QAction* action, Workbench& workbench);

} // namespace umatscope
