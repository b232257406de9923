#pragma once

#include <QToolBar>

namespace umatscope {

/// The everyday actions among a window's, which it finds by their shortcuts.
QToolBar* makeToolBar(const QList<QAction*>& actions);

} // namespace umatscope
