#include "gui/look/Theme.h"

#include "gui/look/Style.h"

#include <QApplication>
#include <QDir>
#include <QFontDatabase>
#include <QToolTip>
#include <cmath>

namespace umatscope {
namespace {

struct Scheme {
    std::array<QRgb, 5> surfaces;
    /// Behind an editor or a table.
    QRgb page;
    QRgb rule;
    QRgb text;
    QRgb quiet;
    QRgb accent;
    /// Behind white text.
    QRgb highlight;
    std::array<QRgb, 4> tones;
};

constexpr Scheme darkScheme{.surfaces = {0x101215, 0x1b1e23, 0x272b32, 0x3a404b, 0x253246},
                            .page = 0x15171b,
                            .rule = 0x2d323a,
                            .text = 0xe6e8eb,
                            .quiet = 0x99a0ab,
                            .accent = 0x4a90e2,
                            .highlight = 0x2b68b4,
                            .tones = {0x5cd092, 0x70b3ff, 0xffb054, 0xff7d88}};
constexpr Scheme lightScheme{.surfaces = {0xdde1e7, 0xf8f9fb, 0xeaedf1, 0xffffff, 0xdce9fa},
                             .page = 0xffffff,
                             .rule = 0xd3d8df,
                             .text = 0x1b1f24,
                             .quiet = 0x565e6a,
                             .accent = 0x2f78d2,
                             .highlight = 0x2668bb,
                             .tones = {0x11703f, 0x1a5cb0, 0x9c4d00, 0xb52532}};

constexpr const char* systemIsDark = "systemIsDark";

bool isDark(const QPalette& palette) {
    return palette.window().color().lightness() < 128;
}

const Scheme& schemeOf(const QPalette& palette) {
    return isDark(palette) ? darkScheme : lightScheme;
}

QPalette paletteOf(const Scheme& scheme) {
    const auto [canvas, panel, raised, chosen, selected] = scheme.surfaces;
    QPalette palette(QColor{raised}, QColor{panel});
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, scheme.text);
        palette.setColor(QPalette::Disabled, role, blend(scheme.quiet, panel, 0.3F));
    }
    for (const auto& [role, colour] : {std::pair{QPalette::Base, scheme.page},
                                       {QPalette::AlternateBase, blend(scheme.page, raised, 0.35F).rgb()},
                                       {QPalette::Dark, canvas},
                                       {QPalette::Mid, scheme.rule},
                                       {QPalette::ToolTipBase, raised},
                                       {QPalette::PlaceholderText, scheme.quiet},
                                       {QPalette::Highlight, scheme.highlight},
                                       {QPalette::HighlightedText, 0xffffffU},
                                       {QPalette::Link, scheme.tones[1]}})
        palette.setColor(role, colour);
    return palette;
}

} // namespace

void installStyle() {
    qApp->setProperty(systemIsDark, isDark(QApplication::palette()));
    QApplication::setStyle(new Style);
    // A bundle brings its fonts along.
    for (const QFileInfo& font : QDir(QApplication::applicationDirPath() + "/../fonts").entryInfoList({"*.?tf"}))
        QFontDatabase::addApplicationFont(font.filePath());
    QApplication::setFont(fontOf(TypeSize::Body));
}

void applyTheme(Theme theme) {
    const bool wantsDark = theme == Theme::System ? qApp->property(systemIsDark).toBool() : theme == Theme::Dark;
    const QPalette palette = paletteOf(wantsDark ? darkScheme : lightScheme);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

Tone toneOf(Origin origin) {
    return origin == Origin::Memory ? Tone::Memory : origin == Origin::Disk ? Tone::Disk : Tone::Compiled;
}

QColor colourOf(Surface surface, const QPalette& palette) {
    return schemeOf(palette).surfaces.at(static_cast<std::size_t>(surface));
}

QColor colourOf(Tone tone, const QPalette& palette) {
    return schemeOf(palette).tones.at(static_cast<std::size_t>(tone));
}

QColor quietText(const QPalette& palette) {
    return schemeOf(palette).quiet;
}

QColor accentOf(const QPalette& palette) {
    return schemeOf(palette).accent;
}

QColor ruleOf(const QPalette& palette) {
    return schemeOf(palette).rule;
}

QColor blend(const QColor& from, const QColor& to, float share) {
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share), std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

QFont fontOf(TypeSize size, bool isStrong) {
    QFont font({"Inter", "DejaVu Sans"}, -1, isStrong ? QFont::DemiBold : QFont::Normal);
    font.setPixelSize(static_cast<int>(size));
    font.setHintingPreference(QFont::PreferVerticalHinting);
    // Shaping Inter would take a fifth of the time in which a drag paints the figures.
    // Scripts that need shaping still get it.
    font.setStyleStrategy(QFont::StyleStrategy(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
    return font;
}

QFont codeFont(TypeSize size) {
    QFont font = fontOf(size);
    // Without ligatures, which would join the signs of an operator.
    font.setFamilies({"JetBrains Mono NL", "JetBrains Mono", "DejaVu Sans Mono"});
    font.setStyleHint(QFont::Monospace, QFont::StyleStrategy(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
    font.setPixelSize(size == TypeSize::Small ? font.pixelSize() : font.pixelSize() - 1);
    return font;
}

} // namespace umatscope
