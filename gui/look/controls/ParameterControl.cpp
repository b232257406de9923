#include "gui/look/controls/ParameterControl.h"

#include "gui/core/Format.h"
#include "gui/look/Label.h"
#include "gui/look/controls/ListControl.h"
#include "gui/look/controls/NumberControl.h"

#include <QBoxLayout>

namespace umatscope {

ParameterControl::ParameterControl(const Parameter& parameter, QWidget* editor, MarkedSlider* slider)
    : m_title(qs(parameter.title)), m_editor(editor), m_layout(new QVBoxLayout(this)), m_top(new QHBoxLayout),
      m_slider(slider) {
    constexpr std::array roles{"argument", "build option", "launch setting", ""};
    constexpr std::array effects{"It is a kernel argument, so changing it never compiles.",
                                 "It is a build option, so each new value compiles once.",
                                 "It is a launch setting, which needs no other program.", "No kernel sees it."};
    setExplanation(qs(parameter.help) + (parameter.isTunable ? " It changes the speed and never the result. " : " ") +
                   effects.at(static_cast<std::size_t>(parameter.role)));

    m_role = roles.at(static_cast<std::size_t>(parameter.role));
    auto* badge = Label::quiet(m_role);
    m_badge = badge;
    badge->setObjectName(m_title + " role");
    badge->setFont(fontOf(TypeSize::Small));
    if (parameter.role == Role::BuildOption)
        badge->setTone(Tone::Compiled);
    m_top->setSpacing(6);
    m_top->addWidget(Label::heading(m_title));
    badge->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    badge->setContentsMargins(0, 2, 0, 0);
    m_top->addWidget(badge, 1);
    m_top->addWidget(editor);
    m_layout->setContentsMargins({});
    m_layout->setSpacing(0);
    m_layout->addLayout(m_top);
    editor->setAccessibleName(m_title + " value");

    if (slider == nullptr)
        return;
    m_layout->addWidget(slider);
    slider->setAccessibleName(m_title);
}

void ParameterControl::setExplanation(const QString& explanation) {
    setToolTip(asRichText(explanation));
    m_editor->setAccessibleDescription(explanation);
    if (m_slider != nullptr)
        m_slider->setAccessibleDescription(explanation);
}

/// Where there is room, as under the picture beside the editor, the slider moves up between the name and the value.
void ParameterControl::resizeEvent(QResizeEvent* /*event*/) {
    constexpr int leastWidthOfOneRow = 390;
    constexpr int nameWidth = 122;
    const bool isOneRow = width() >= leastWidthOfOneRow;
    if (m_slider == nullptr || isOneRow == (m_top->indexOf(m_slider) >= 0))
        return;
    (isOneRow ? static_cast<QBoxLayout*>(m_layout) : m_top)->removeWidget(m_slider);
    isOneRow ? m_top->insertWidget(2, m_slider, 1) : m_layout->addWidget(m_slider);
    m_top->setStretch(1, isOneRow ? 0 : 1);
    m_badge->setSizePolicy(isOneRow ? QSizePolicy::Minimum : QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_badge->setMinimumWidth(
        isOneRow ? std::max(m_badge->sizeHint().width(), nameWidth - m_top->itemAt(0)->sizeHint().width()) : 0);
}

void ParameterControl::setIdleReason(const QString& reason) {
    m_badge->setText(reason.isEmpty() ? m_role : reason);
}

void ParameterControl::endTyping() {
    if (m_slider != nullptr)
        m_slider->setFocus();
    else
        emit left();
}

void ParameterControl::refuse(const QString& expected, const QString& typed) {
    emit refused(QString("%1 takes %2, not \"%3\".").arg(m_title, expected, typed));
}

ParameterControl* makeControl(const Parameter& parameter) {
    if (const auto* numbers = std::get_if<Numbers>(&parameter.domain); numbers != nullptr && numbers->among.empty())
        return new NumberControl(parameter);
    return new ListControl(parameter);
}

void ParameterControl::insertAboveSlider(QWidget* widget) {
    m_layout->insertWidget(1, widget);
}

} // namespace umatscope
