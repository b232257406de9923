#include "gui/look/ParameterControl.h"

#include "gui/core/Format.h"
#include "gui/look/Label.h"
#include "gui/look/ListControl.h"
#include "gui/look/NumberControl.h"

#include <QBoxLayout>

namespace umatscope {

ParameterControl::ParameterControl(const Parameter& parameter, QWidget* editor, MarkedSlider* slider)
    : m_title(qs(parameter.title)), m_layout(new QVBoxLayout(this)), m_slider(slider) {
    constexpr std::array roles{"argument", "build option", "launch setting", ""};
    constexpr std::array effects{"It is a kernel argument, so changing it never compiles.",
                                 "It is a build option, so each new value compiles once.",
                                 "It is a launch setting, which needs no other program.", "No kernel sees it."};
    const QString explanation = qs(parameter.help) +
                                (parameter.isTunable ? " It changes the speed and never the result. " : " ") +
                                effects.at(static_cast<std::size_t>(parameter.role));
    setToolTip(asRichText(explanation));

    auto* badge = Label::quiet(roles.at(static_cast<std::size_t>(parameter.role)));
    badge->setFont(scaledFont(font(), 0.88));
    if (parameter.role == Role::BuildOption)
        badge->setTone(Tone::Compiled);
    auto* top = new QHBoxLayout;
    top->setSpacing(6);
    top->addWidget(Label::heading(m_title));
    top->addWidget(badge, 1);
    top->addWidget(editor);
    m_layout->setContentsMargins({});
    m_layout->setSpacing(1);
    m_layout->addLayout(top);
    editor->setAccessibleName(m_title + " value");
    editor->setAccessibleDescription(explanation);
    if (slider == nullptr)
        return;
    m_layout->addWidget(slider);
    slider->setAccessibleName(m_title);
    slider->setAccessibleDescription(explanation);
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
    m_layout->insertSpacing(1, 4);
    m_layout->insertWidget(2, widget);
}

} // namespace umatscope
