#pragma once

#include "gui/look/controls/ParameterControl.h"

class QComboBox;

namespace umatscope {

/// A list of values in which one can also be typed. Choices get a slider as well.
class ListControl : public ParameterControl {
    Q_OBJECT

public:
    explicit ListControl(const Parameter& parameter);

    void display(const Parameter& parameter, const Value& value, const StepInput& stepInput) override;

private:
    ListControl(const Parameter& parameter, QComboBox* box);

    QString textOf(const Value& value) const;
    void takeTyped();
    void showValue();

    QComboBox* m_box;
    const Parameter* m_parameter;
    std::vector<Value> m_listed;
    Value m_value;
};

} // namespace umatscope
