#include "gui/panels/TypePanel.h"

#include "gui/support/Format.h"

#include <QComboBox>
#include <QLineEdit>

namespace umatscope {

TypePanel::TypePanel(Workbench& workbench) : TypePanel(workbench, new QComboBox, new MarkedSlider) {}

TypePanel::TypePanel(Workbench& workbench, QComboBox* box, MarkedSlider* slider)
    : ControlRow("Type", ControlRole::BuildOption,
                 "What is written above thresh, and what elsewhere. A dot marks a compiled type.", box, slider),
      m_workbench(workbench), m_box(box), m_slider(slider) {
    m_box->setEditable(true);
    m_box->setInsertPolicy(QComboBox::NoInsert);
    m_slider->setPageStep(1);
    m_box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(m_slider, &QSlider::valueChanged, this, &TypePanel::choose);
    connect(m_box, &QComboBox::activated, this, &TypePanel::choose);
    connect(m_box->lineEdit(), &QLineEdit::editingFinished, this, &TypePanel::takeTyped);
    connect(m_box->lineEdit(), &QLineEdit::returnPressed, m_slider, qOverload<>(&QWidget::setFocus));
    connect(&workbench, &Workbench::recipeChanged, this, &TypePanel::refresh);
    refresh();
}

void TypePanel::choose(int code) {
    m_workbench.edit([&](Recipe& recipe) { recipe.type = allThresholdTypes.at(code); });
}

void TypePanel::takeTyped() {
    const QString text = m_box->currentText().trimmed();
    if (const auto type = parseThresholdType(text.toStdString()); type && static_cast<int>(*type) < m_box->count())
        choose(static_cast<int>(*type));
    else
        emit m_workbench.refused(QString("Type takes a name from its list, or its code, not \"%1\".").arg(text));
    refresh();
}

void TypePanel::refresh() {
    const int code = static_cast<int>(m_workbench.recipe().type);
    const QSignalBlocker silence(m_slider);
    // Local methods have only the two binary types.
    if (const int offered = m_workbench.recipe().isLocal ? 2 : std::ssize(allThresholdTypes);
        offered != m_box->count()) {
        m_box->clear();
        for (const ThresholdType type : std::span(allThresholdTypes).first(offered))
            m_box->addItem(qs(defineName(type)).remove("THRESH_"));
        m_slider->setRange(0, offered - 1);
    }
    m_slider->setValue(code);
    if (m_box->currentIndex() != code || m_box->currentText() != m_box->itemText(code))
        m_box->setCurrentIndex(code);
}

} // namespace umatscope
