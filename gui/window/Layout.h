#pragma once

#include <QWidget>

namespace umatscope {

/// A column beside the image, `characters` wide, that scrolls where the screen is too low for it.
/// `footer`, which may be null, stays at its bottom.
QWidget* sideColumn(const QList<QWidget*>& panels, QWidget* footer, int characters);

/// The title of a window that shows something of the user's.
QString windowTitleFor(QString subject);

/// The widgets from top to bottom with no gaps. `growing` gets the spare height.
QWidget* stacked(const QList<QWidget*>& widgets, const QWidget* growing);

} // namespace umatscope
