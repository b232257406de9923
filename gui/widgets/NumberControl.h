#pragma once

#include "gui/widgets/ControlRow.h"
#include "gui/widgets/MarkedSlider.h"
#include "gui/widgets/SliderScale.h"

class QLineEdit;

namespace umatscope {

/// A slider with a field in which any value can be typed, also one between or beyond the slider's steps.
class NumberControl : public ControlRow {
    Q_OBJECT

public:
    NumberControl(const QString& name, ControlRole role, const QString& help);

    MarkedSlider* slider() const { return m_slider; }
    const SliderScale& scale() const { return m_scale; }

    /// Neither emits `valueChosen`.
    void setScale(const SliderScale& scale);
    void setValue(double value);

    /// Limits what can be typed. `wording` completes "<name> takes ...".
    void setRule(std::function<bool(double)> accepts, const QString& wording);

signals:
    void valueChosen(double value);
    void refused(const QString& message);

private:
    NumberControl(const QString& name, ControlRole role, const QString& help, QLineEdit* field, MarkedSlider* slider);

    /// False if the text was refused.
    bool takeTyped();

    QString m_name;
    QLineEdit* m_field;
    MarkedSlider* m_slider;
    SliderScale m_scale;
    double m_value = 0;
    std::function<bool(double)> m_accepts;
    QString m_wording;
};

} // namespace umatscope
