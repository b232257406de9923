#include "gui/widgets/NumberControl.h"

#include "gui/support/Format.h"

#include <QLineEdit>

namespace umatscope {
namespace {

constexpr int fieldLength = 11;
constexpr QChar roundedSign = u'≈';

/// A long number is rounded, since the field's edge would cut off its exponent.
QString fittingText(double value) {
    QString text = numberText(value);
    for (int digits = fieldLength; text.size() > fieldLength; --digits)
        text = roundedSign + roundedText(value, digits);
    return text;
}

} // namespace

NumberControl::NumberControl(const QString& name, ControlRole role, const QString& help)
    : NumberControl(name, role, help, new QLineEdit, new MarkedSlider) {}

NumberControl::NumberControl(const QString& name, ControlRole role, const QString& help, QLineEdit* field,
                             MarkedSlider* slider)
    : ControlRow(name, role, help, field, slider), m_name(name), m_field(field), m_slider(slider),
      m_wording("a number such as 1200 or " + numberText(0.5)) {
    m_field->setAlignment(Qt::AlignRight);
    m_field->setFixedWidth(fontMetrics().horizontalAdvance(QString(fieldLength, '0')) + 8);
    connect(m_field, &QLineEdit::editingFinished, this, &NumberControl::takeTyped);
    // Single-key shortcuts and the arrow keys work again as soon as a value has been entered.
    connect(m_field, &QLineEdit::returnPressed, this, [this] {
        if (takeTyped())
            m_slider->setFocus();
        else
            m_field->selectAll();
    });
    connect(m_slider, &QSlider::valueChanged, this, [this](int position) {
        m_field->setModified(false);
        setValue(m_scale.valueAt(position));
        emit valueChosen(m_value);
    });
}

void NumberControl::setScale(const SliderScale& scale) {
    if (scale == m_scale && m_slider->maximum() == scale.steps())
        return;
    const QSignalBlocker silence(m_slider);
    m_scale = scale;
    m_slider->setRange(0, scale.steps());
    m_slider->setPageStep(std::max(1, scale.steps() / 25));
    m_slider->setValue(scale.positionOf(m_value));
}

void NumberControl::setValue(double value) {
    const QSignalBlocker silence(m_slider);
    m_value = value;
    m_slider->setValue(m_scale.positionOf(value));
    // A result that arrives while the user types must not take the text away.
    if (const QString text = fittingText(value); !m_field->isModified() && text != m_field->text()) {
        m_field->setText(text);
        m_field->setCursorPosition(0);
    }
    m_field->setToolTip(m_field->text().startsWith(roundedSign) ? numberText(value) : "");
}

void NumberControl::setRule(std::function<bool(double)> accepts, const QString& wording) {
    m_accepts = std::move(accepts);
    m_wording = wording;
}

bool NumberControl::takeTyped() {
    if (!m_field->isModified())
        return true;
    m_field->setModified(false);
    const QString text = m_field->text();
    const std::optional<double> typed = parseNumber(QString(text).remove(roundedSign));
    const bool accepted = typed && (!m_accepts || m_accepts(*typed));
    setValue(accepted ? *typed : m_value);
    if (accepted)
        emit valueChosen(m_value);
    else
        emit refused(QString("%1 takes %2, not \"%3\".").arg(m_name, m_wording, text));
    return accepted;
}

} // namespace umatscope
