#pragma once

#include "engine/ops/Parameter.h"
#include "gui/look/controls/MarkedSlider.h"

class QHBoxLayout;
class QLabel;
class QVBoxLayout;

namespace umatscope {

/// A parameter's name, its role and the editor for its typed value, above its slider.
class ParameterControl : public QWidget {
    Q_OBJECT

public:
    /// Null for a control without one.
    MarkedSlider* slider() const { return m_slider; }

    /// `parameter` may be a narrower version of the one that made the control. It never emits `chosen`.
    virtual void display(const Parameter& parameter, const Value& value, const StepInput& stepInput) = 0;

    /// Puts a widget between the name and the slider.
    void insertAboveSlider(QWidget* widget);
    /// Says beside the name why the value has no effect at present. An empty text brings the parameter's role back.
    void setIdleReason(const QString& reason);

    /// Replaces the tooltip that the parameter's help and role make.
    void setExplanation(const QString& explanation);

signals:
    void chosen(const umatscope::Value& value);
    void refused(const QString& message);
    /// Typing has ended in a control without a slider, which should pass the keyboard on.
    void left();

protected:
    ParameterControl(const Parameter& parameter, QWidget* editor, MarkedSlider* slider);

    void resizeEvent(QResizeEvent* event) override;
    /// Hands the keyboard back, so that single keys are shortcuts again.
    void endTyping();
    void refuse(const QString& expected, const QString& typed);

private:
    QString m_title;
    QString m_role;
    QWidget* m_editor;
    QLabel* m_badge = nullptr;
    QVBoxLayout* m_layout;
    QHBoxLayout* m_top;
    MarkedSlider* m_slider;
};

/// The control that suits the parameter's domain.
ParameterControl* makeControl(const Parameter& parameter);

} // namespace umatscope
