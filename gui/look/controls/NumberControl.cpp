#include "gui/look/controls/NumberControl.h"

#include "gui/core/Format.h"
#include "gui/look/Theme.h"
#include "gui/look/WidgetMakers.h"

#include <QFocusEvent>
#include <QLineEdit>

namespace umatscope {
namespace {

constexpr int fieldLength = 11;
constexpr QChar roundedSign = u'≈';

/// The click that brings the focus selects the whole number, so that typing replaces it.
class NumberField : public QLineEdit {
protected:
    void focusInEvent(QFocusEvent* event) override {
        QLineEdit::focusInEvent(event);
        m_isEntered = event->reason() == Qt::MouseFocusReason;
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        QLineEdit::mouseReleaseEvent(event);
        if (std::exchange(m_isEntered, false) && !hasSelectedText())
            selectAll();
    }

    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { selectAll(); }

private:
    bool m_isEntered = false;
};

/// A long number is rounded, since the field's edge would cut off its exponent.
QString fittingText(double value) {
    QString text = numberText(value);
    for (int digits = fieldLength; text.size() > fieldLength; --digits)
        text = roundedSign + roundedText(value, digits);
    return text;
}

} // namespace

NumberControl::NumberControl(const Parameter& parameter) : NumberControl(parameter, new NumberField) {}

NumberControl::NumberControl(const Parameter& parameter, QLineEdit* field)
    : ParameterControl(parameter, field, new MarkedSlider), m_parameter(&parameter), m_field(field) {
    m_field->setAlignment(Qt::AlignRight);
    m_field->setFont(codeFont());
    m_field->setTextMargins(3, 0, 5, 0);
    m_field->setFixedWidth(0);
    connect(m_field, &QLineEdit::editingFinished, this, &NumberControl::takeTyped);
    // Single-key shortcuts and the arrow keys work again as soon as a value has been entered.
    connect(m_field, &QLineEdit::returnPressed, this, [this] {
        if (takeTyped())
            endTyping();
        else
            m_field->selectAll();
    });
    onKey(m_field, Qt::Key_Escape, [this] {
        m_field->setModified(false);
        setValue(m_value);
        endTyping();
    });
    connect(slider(), &QSlider::valueChanged, this, [this](int position) {
        m_field->setModified(false);
        setValue(m_scale.valueAt(position));
        emit chosen(m_value);
    });
}

void NumberControl::setScale(const SliderScale& scale) {
    if (scale == m_scale && slider()->maximum() == scale.steps())
        return;
    const QSignalBlocker silence(slider());
    m_scale = scale;
    slider()->setRange(0, scale.steps());
    slider()->setPageStep(std::max(1, scale.steps() / 25));
    slider()->setValue(scale.positionOf(m_value));
}

void NumberControl::setValue(double value) {
    const QSignalBlocker silence(slider());
    m_value = value;
    slider()->setValue(m_scale.positionOf(value));
    // A result that arrives while the user types must not take the text away.
    if (const QString text = fittingText(value); !m_field->isModified() && text != m_field->text()) {
        m_field->setText(text);
        m_field->setCursorPosition(0);
    }
    // It only grows, so that it does not twitch during a drag.
    const qsizetype length =
        std::max({qsizetype{3}, m_field->text().size(), fittingText(m_scale.valueAt(m_scale.steps())).size()});
    m_field->setFixedWidth(
        std::max(m_field->minimumWidth(), m_field->fontMetrics().horizontalAdvance(QString(length, '0')) + 18));
    m_field->setToolTip(m_field->text().startsWith(roundedSign) ? numberText(value) : "");
}

void NumberControl::display(const Parameter& parameter, const Value& value, const StepInput& stepInput) {
    m_parameter = &parameter;
    setScale(!parameter.sliderStops.empty() ? SliderScale::among(parameter.sliderStops)
             : parameter.isInSampleUnits()  ? SliderScale::over(parameter.sliderFor(stepInput), stepInput.shape.depth)
             : parameter.slider.highest - parameter.slider.lowest > 65535 || std::abs(parameter.slider.lowest) > 1e6
                 ? SliderScale::over(parameter.slider, Depth::F64)
             : parameter.sliderStep > 0 ? SliderScale::stepped(parameter.slider, parameter.sliderStep)
                                        : SliderScale::over(parameter.slider, Depth::F64));
    setValue(std::get<double>(value));
}

bool NumberControl::takeTyped() {
    if (!m_field->isModified())
        return true;
    m_field->setModified(false);
    const QString text = m_field->text();
    const std::optional<double> typed = parseNumber(QString(text).remove(roundedSign));
    const bool accepted = typed && accepts(m_parameter->domain, *typed);
    setValue(accepted ? *typed : m_value);
    if (accepted)
        emit chosen(m_value);
    else
        refuse(qs(expectation(m_parameter->domain)).replace('.', QLocale().decimalPoint()), text);
    return accepted;
}

} // namespace umatscope
