#pragma once

#include <QStringList>

class QWidget;

namespace umatscope::test {

/// The lines of text that a widget and its children paint. It sees text that was shortened to fit, which the widgets'
/// own accessors do not show. Figures that fit are painted as glyphs, and are left out.
QStringList paintedText(QWidget& widget);

} // namespace umatscope::test
