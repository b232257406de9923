#include "gui/look/Style.h"

#include "gui/look/Painting.h"

#include <QMenu>
#include <QStyleOption>

namespace umatscope {
namespace {

bool isHovered(const QStyleOption& option) {
    return option.state.testFlags(QStyle::State_MouseOver | QStyle::State_Enabled);
}

void drawButton(QPainter& painter, const QStyleOption& option) {
    const bool isDown = option.state.testAnyFlags(QStyle::State_On | QStyle::State_Sunken);
    const QColor raised = colourOf(Surface::Raised, option.palette);
    const QColor ink = option.palette.windowText().color();
    fillRounded(painter, option.rect,
                isDown              ? colourOf(Surface::Chosen, option.palette)
                : isHovered(option) ? blend(raised, ink, 0.06F)
                                    : raised);
    if (isDown)
        outlineRounded(painter, option.rect, blend(colourOf(Surface::Chosen, option.palette), ink, 0.14F));
}

void drawField(QPainter& painter, const QStyleOption& option) {
    fillRounded(painter, option.rect, colourOf(Surface::Raised, option.palette));
    if (option.state.testFlag(QStyle::State_HasFocus))
        drawFocus(painter, option.rect, option.palette);
}

/// `direction` is 1 for down, and -1 for up.
void drawArrow(QPainter& painter, const QRectF& area, int direction, const QPalette& palette) {
    const QPointF centre = area.center();
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(quietText(palette), 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygonF({centre + QPointF(-3, -1.5 * direction), centre + QPointF(0, 1.5 * direction),
                                    centre + QPointF(3, -1.5 * direction)}));
    painter.restore();
}

void drawCheckBox(QPainter& painter, const QStyleOption& option) {
    const QRectF box = option.rect;
    if (!option.state.testFlag(QStyle::State_On)) {
        outlineRounded(painter, box, quietText(option.palette), 1, 4);
        return;
    }
    fillRounded(painter, box,
                option.state.testFlag(QStyle::State_Enabled) ? option.palette.highlight().color()
                                                             : quietText(option.palette),
                4);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::white, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygonF(
        {box.center() + QPointF(-3.2, 0.2), box.center() + QPointF(-1, 2.6), box.center() + QPointF(3.4, -2.6)}));
    painter.restore();
}

void drawMenuTitle(QPainter& painter, const QStyleOptionMenuItem& item) {
    const bool isOpen = item.state.testFlag(QStyle::State_Selected);
    painter.fillRect(item.rect, item.palette.window());
    if (isOpen)
        fillRounded(painter, item.rect.adjusted(0, 7, 0, -7), colourOf(Surface::Raised, item.palette));
    painter.setPen(isOpen ? item.palette.windowText().color() : quietText(item.palette));
    painter.drawText(item.rect, Qt::AlignCenter | (isOpen ? Qt::TextShowMnemonic : Qt::TextHideMnemonic), item.text);
}

void drawProgress(QPainter& painter, const QStyleOptionProgressBar& bar) {
    QRectF done = bar.rect;
    done.setWidth(done.width() * std::max(0, bar.progress - bar.minimum) / std::max(1, bar.maximum - bar.minimum));
    fillRounded(painter, done, bar.palette.highlight().color());
}

void drawSlider(QPainter& painter, const QStyleOption& option, double handleX) {
    const QPalette& palette = option.palette;
    const bool isEnabled = option.state.testFlag(QStyle::State_Enabled);
    const QPointF centre(handleX, QRectF(option.rect).center().y());
    QRectF groove(option.rect.left() + 2, centre.y() - 2, option.rect.width() - 4, 4);
    fillRounded(painter, groove, blend(ruleOf(palette), quietText(palette), 0.14F), 2);
    groove.setRight(handleX);
    fillRounded(painter, groove, isEnabled ? accentOf(palette) : quietText(palette), 2);
    const QRectF handle(centre - QPointF(7, 7), QSizeF(14, 14));
    if (option.state.testFlag(QStyle::State_HasFocus))
        fillRounded(painter, handle.adjusted(-2, -2, 2, 2), accentOf(palette), 9);
    fillRounded(painter, handle, isEnabled ? QColor(0xf2f4f7) : ruleOf(palette), 7);
    outlineRounded(painter, handle, QColor(0, 0, 0, 80), 1, 7);
}

} // namespace

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                          const QWidget* widget) const {
    const QRect& area = option->rect;
    switch (element) {
    case PE_PanelButtonCommand:
    case PE_PanelButtonTool:
        drawButton(*painter, *option);
        if (option->state.testFlag(State_HasFocus))
            drawFocus(*painter, area, option->palette);
        break;
    case PE_PanelLineEdit:
        if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
            frame != nullptr && frame->lineWidth > 0)
            drawField(*painter, *option);
        break;
    case PE_FrameFocusRect:
        if (option->state.testFlag(State_KeyboardFocusChange) ||
            (widget != nullptr && widget->inherits("QAbstractButton")))
            drawFocus(*painter, widget != nullptr && widget->inherits("QAbstractButton") ? widget->rect() : area,
                      option->palette);
        break;
    case PE_IndicatorCheckBox:
        drawCheckBox(*painter, *option);
        break;
    case PE_IndicatorArrowDown:
        drawArrow(*painter, area, 1, option->palette);
        break;
    case PE_Frame:
        outlineRounded(*painter, area, (option->state.testFlag(State_HasFocus) ? accentOf : ruleOf)(option->palette), 1,
                       2);
        break;
    case PE_PanelStatusBar:
        painter->fillRect(area.x(), area.y(), area.width(), 1, ruleOf(option->palette));
        break;
    case PE_FrameLineEdit:
    case PE_FrameTabWidget:
    case PE_FrameTabBarBase:
    case PE_FrameStatusBarItem:
        break;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void Style::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                        const QWidget* widget) const {
    const QRect& area = option->rect;
    const QPalette& palette = option->palette;
    switch (element) {
    case CE_MenuBarItem:
        drawMenuTitle(*painter, *qstyleoption_cast<const QStyleOptionMenuItem*>(option));
        break;
    case CE_MenuBarEmptyArea:
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(area, palette.window());
        break;
    case CE_TabBarTabShape:
        if (option->state.testFlag(State_Selected))
            fillRounded(*painter, area.adjusted(0, 1, 0, -3), colourOf(Surface::Raised, palette));
        break;
    case CE_ProgressBarGroove:
        fillRounded(*painter, area, colourOf(Surface::Raised, palette));
        break;
    case CE_ProgressBarContents:
        drawProgress(*painter, *qstyleoption_cast<const QStyleOptionProgressBar*>(option));
        break;
    case CE_Splitter:
        break;
    default:
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void Style::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                               const QWidget* widget) const {
    const auto part = [&](SubControl which) { return subControlRect(control, option, which, widget); };
    switch (control) {
    case CC_ComboBox:
        drawField(*painter, *option);
        drawArrow(*painter, part(SC_ComboBoxArrow), 1, option->palette);
        break;
    case CC_SpinBox:
        drawField(*painter, *option);
        drawArrow(*painter, part(SC_SpinBoxUp).translated(0, 1), -1, option->palette);
        drawArrow(*painter, part(SC_SpinBoxDown).translated(0, -1), 1, option->palette);
        break;
    case CC_Slider:
        drawSlider(*painter, *option, QRectF(part(SC_SliderHandle)).center().x());
        break;
    case CC_ScrollBar:
        painter->fillRect(option->rect, option->palette.base());
        fillRounded(*painter, part(SC_ScrollBarSlider).adjusted(2, 2, -2, -2),
                    blend(ruleOf(option->palette), quietText(option->palette), 0.35F), 3);
        break;
    default:
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QSize Style::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                              const QWidget* widget) const {
    const QSize usual = QProxyStyle::sizeFromContents(type, option, size, widget);
    const int height = std::max(spacing::controlHeight, size.height() + 4);
    switch (type) {
    case CT_PushButton:
        return {size.width() + 20, height};
    case CT_ComboBox:
    case CT_SpinBox:
    case CT_LineEdit:
        return {usual.width(), height};
    case CT_MenuBarItem:
        return {size.width() + 14, spacing::barHeight - 1};
    case CT_MenuItem:
        return usual + QSize(0, usual.height() > 12 ? 4 : 0);
    default:
        return usual;
    }
}

int Style::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
    switch (metric) {
    case PM_SliderLength:
    case PM_SliderThickness:
        return 18;
    case PM_ScrollBarExtent:
    case PM_MenuButtonIndicator:
        return 10;
    case PM_HeaderMargin:
    case PM_MenuBarHMargin:
    case PM_SplitterWidth:
        return spacing::gap;
    case PM_MenuBarItemSpacing:
        return 0;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int Style::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget, QStyleHintReturn* data) const {
    switch (hint) {
    case SH_Slider_AbsoluteSetButtons:
        return Qt::LeftButton;
    case SH_UnderlineShortcut:
        return qobject_cast<const QMenu*>(widget) != nullptr ? 1 : 0;
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_ComboBox_Popup:
    case SH_EtchDisabledText:
        return 0;
    default:
        return QProxyStyle::styleHint(hint, option, widget, data);
    }
}

} // namespace umatscope
