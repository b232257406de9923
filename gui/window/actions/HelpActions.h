#pragma once

class QMainWindow;
class QMenu;

namespace umatscope {

/// Adds the shortcut list, which it gathers from the window's menus, the device check and the credits.
void addHelpActions(QMenu* menu, QMainWindow* window);

} // namespace umatscope
