#include "gui/look/Theme.h"

#include <QApplication>
#include <QDir>
#include <QFontDatabase>
#include <QFontInfo>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

#include <array>

namespace umatscope {
namespace {

/// Fusion, with sliders that jump to a click.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("fusion") {}

    /// Fusion marks check boxes and chosen buttons only by a shade, which vanishes on dark.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool isChosenButton = element == PE_PanelButtonTool && option->state.testFlag(State_On);
        if (element != PE_IndicatorCheckBox && !isChosenButton)
            return;
        painter->save();
        painter->setPen(isChosenButton ? option->palette.highlight().color() : quietText(option->palette));
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        painter->restore();
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        return hint == SH_Slider_AbsoluteSetButtons ? int{Qt::LeftButton}
                                                    : QProxyStyle::styleHint(hint, option, widget, data);
    }
};

double pointSizeOf(const QFont& font) {
    return font.pointSizeF() > 0 ? font.pointSizeF() : QFontInfo(font).pointSizeF();
}

QPalette paletteOf(const QColor& window, const QColor& base, const QColor& text) {
    // Fusion shades buttons, handles and outlines from the button colour, which on dark has to stand out.
    QPalette palette(window.lightness() < 128 ? blend(window, text, 0.2F) : window, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(text, window, window.lightness() < 128 ? 0.4F : 0.55F));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, blend(base, window, 0.5F));
    palette.setColor(QPalette::PlaceholderText, blend(text, base, 0.5F));
    palette.setColor(QPalette::Highlight, QColor(0x2f7fd6));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    return palette;
}

} // namespace

void installStyle() {
    QApplication::setStyle(new Style);
    // A bundle brings fonts along, for a machine that has none.
    if (QFontInfo(QApplication::font()).pixelSize() <= 0) {
        for (const QFileInfo& font : QDir(QApplication::applicationDirPath() + "/../fonts").entryInfoList({"*.ttf"}))
            QFontDatabase::addApplicationFont(font.filePath());
        QApplication::setFont(QFont("DejaVu Sans", 9));
    }
}

void applyTheme(Theme theme) {
    if (theme == Theme::System)
        QApplication::setPalette(QPalette());
    else if (theme == Theme::Light)
        QApplication::setPalette(paletteOf(QColor(0xf1f2f4), Qt::white, QColor(0x1b1f24)));
    else
        QApplication::setPalette(paletteOf(QColor(0x2b2f36), QColor(0x1e2126), QColor(0xe6e8eb)));
}

Tone toneOf(Origin origin) {
    return origin == Origin::Memory ? Tone::Memory : origin == Origin::Disk ? Tone::Disk : Tone::Compiled;
}

QColor colourOf(Tone tone, const QPalette& palette) {
    constexpr std::array<QRgb, 4> onLight{0x177a46, 0x1d65c1, 0xb35900, 0xc22a38};
    constexpr std::array<QRgb, 4> onDark{0x5cd092, 0x70b3ff, 0xffb054, 0xff7d88};
    return (palette.window().color().lightness() < 128 ? onDark : onLight).at(static_cast<std::size_t>(tone));
}

QColor blend(const QColor& from, const QColor& to, float share) {
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share), std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

QColor quietText(const QPalette& palette) {
    return blend(palette.windowText().color(), palette.window().color(), 0.36F);
}

QFont codeFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setFamilies(font.families() << "DejaVu Sans Mono");
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(pointSizeOf(QApplication::font()));
    return font;
}

QFont scaledFont(QFont font, double factor, bool bold) {
    font.setPointSizeF(pointSizeOf(font) * factor);
    font.setBold(bold);
    return font;
}

} // namespace umatscope
