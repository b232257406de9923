#pragma once

#include "engine/trace/Lookup.h"
#include "gui/core/files/Settings.h"

#include <QFont>
#include <QPalette>

namespace umatscope {

// The colours, spacings and type sizes that every widget is made from.

namespace spacing {
inline constexpr int gap = 6;
inline constexpr int section = 10;
inline constexpr int margin = 14;
inline constexpr int radius = 6;
inline constexpr int controlHeight = 24;
inline constexpr int barHeight = 40;
} // namespace spacing

/// In pixels.
enum class TypeSize : std::uint8_t { Small = 11, Caption = 12, Body = 13, Title = 15, Verdict = 19 };

/// What things stand on, from the lowest to the highest.
enum class Surface : std::uint8_t { Canvas, Panel, Raised, Chosen, Selected };

/// A meaning that has a colour. A word or a symbol always says the same.
enum class Tone : std::uint8_t { Memory, Disk, Compiled, Failed };

/// Sets the application's style and font. Call it once, before the first window.
void installStyle();

void applyTheme(Theme theme);

Tone toneOf(Origin origin);

QColor colourOf(Surface surface, const QPalette& palette);
/// Like the text's colour and the quiet one, it has a contrast of 4.5 to 1 on the panel, raised or selected.
QColor colourOf(Tone tone, const QPalette& palette);
/// For captions.
QColor quietText(const QPalette& palette);
/// For what is selected or has the focus. It is no colour for text.
QColor accentOf(const QPalette& palette);
QColor ruleOf(const QPalette& palette);

/// `share` of the way from `from` to `to`.
QColor blend(const QColor& from, const QColor& to, float share);

QFont fontOf(TypeSize size, bool isStrong = false);
QFont codeFont(TypeSize size = TypeSize::Body);

} // namespace umatscope
