#include "gui/widgets/ControlRow.h"

#include "gui/support/Format.h"
#include "gui/widgets/Label.h"

#include <QBoxLayout>

namespace umatscope {

ControlRow::ControlRow(const QString& name, ControlRole role, const QString& help, QWidget* editor, QWidget* slider)
    : m_layout(new QVBoxLayout(this)) {
    constexpr std::array roles{"argument", "build option", "launch setting"};
    constexpr std::array effects{"It is a kernel argument, so changing it never compiles.",
                                 "It is a build option, so each new value compiles once.",
                                 "It is a launch setting, which needs no other program."};
    const QString explanation = help + ' ' + effects.at(static_cast<std::size_t>(role));
    setToolTip(asRichText(explanation));

    auto* badge = Label::quiet(roles.at(static_cast<std::size_t>(role)));
    badge->setFont(scaledFont(font(), 0.88));
    if (role == ControlRole::BuildOption)
        badge->setTone(Tone::Compiled);
    auto* top = new QHBoxLayout;
    top->setSpacing(6);
    top->addWidget(Label::heading(name));
    top->addWidget(badge, 1);
    top->addWidget(editor);
    m_layout->setContentsMargins({});
    m_layout->setSpacing(1);
    m_layout->addLayout(top);
    editor->setAccessibleName(name + " value");
    editor->setAccessibleDescription(explanation);
    if (slider == nullptr)
        return;
    m_layout->addWidget(slider);
    slider->setAccessibleName(name);
    slider->setAccessibleDescription(explanation);
}

void ControlRow::insertAboveSlider(QWidget* widget) {
    m_layout->insertSpacing(1, 4);
    m_layout->insertWidget(2, widget);
}

} // namespace umatscope
