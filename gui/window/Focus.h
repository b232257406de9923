#pragma once

#include "gui/core/Workbench.h"

class QAction;
class QWidget;

namespace umatscope {

// Single keys are shortcuts only while no text field or list has the focus, so a slider should usually have it.

void focusSlider(const QWidget& parent, const QString& name);

/// The slider of the selection's first argument, such as Thresh.
void focusMainSlider(const QWidget& controls, const Chain& chain);

/// Tells whether there is one that shows.
bool focusFirstSlider(const QWidget& controls);

/// Makes Tab go through the controls from top to bottom, in whatever order they were made.
void orderTabs(QWidget& column);

/// Makes a shortcut take what is being typed in a field first, as opening its menu does.
void takeTypingBefore(const QList<QAction*>& actions, QObject* owner);

/// Starts on the method's main slider. Call it once `controls` holds all its panels.
void keepFocusOnSliders(QWidget& controls, const Workbench& workbench);

} // namespace umatscope
