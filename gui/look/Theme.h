#pragma once

#include "engine/trace/Lookup.h"
#include "gui/core/Settings.h"

#include <QColor>
#include <QFont>
#include <QPalette>

namespace umatscope {

/// A meaning that has a colour. A word or a symbol always says the same.
enum class Tone : std::uint8_t { Memory, Disk, Compiled, Failed };

/// Sets the application's style. Call it once, before the first window.
void installStyle();

void applyTheme(Theme theme);

Tone toneOf(Origin origin);

/// Readable on the palette's window colour, light or dark.
QColor colourOf(Tone tone, const QPalette& palette);

/// `share` of the way from `from` to `to`.
QColor blend(const QColor& from, const QColor& to, float share);

/// For captions.
QColor quietText(const QPalette& palette);

QFont codeFont();
QFont scaledFont(QFont font, double factor, bool bold = false);

} // namespace umatscope
