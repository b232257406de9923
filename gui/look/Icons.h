#pragma once

#include <QIcon>

namespace umatscope {

enum class Sign : std::uint8_t { Open, Save, Undo, Redo, Fit, ActualPixels, Controls, RunPanel, Tabs, FullScreen };

/// Drawn with lines in the palette's text colour, so it suits any theme and pixel density.
QIcon iconOf(Sign sign);

} // namespace umatscope
