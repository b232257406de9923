#pragma once

#include "gui/look/controls/ParameterControl.h"
#include "gui/look/controls/SliderScale.h"

class QLineEdit;

namespace umatscope {

/// A slider with a field in which any valid value can be typed, also one between or beyond the slider's steps.
class NumberControl : public ParameterControl {
    Q_OBJECT

public:
    explicit NumberControl(const Parameter& parameter);

    void display(const Parameter& parameter, const Value& value, const StepInput& stepInput) override;

    const SliderScale& scale() const { return m_scale; }

private:
    NumberControl(const Parameter& parameter, QLineEdit* field);

    void setScale(const SliderScale& scale);
    void setValue(double value);
    /// False if the text was refused.
    bool takeTyped();

    const Parameter* m_parameter;
    QLineEdit* m_field;
    SliderScale m_scale;
    double m_value = 0;
};

} // namespace umatscope
