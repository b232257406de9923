#pragma once

#include <QWidget>

class QVBoxLayout;

namespace umatscope {

/// How a control reaches the kernel, which decides whether moving it can compile.
enum class ControlRole : std::uint8_t { Argument, BuildOption, LaunchSetting };

/// A control's name, its role and the editor for its typed value, above its slider.
class ControlRow : public QWidget {
public:
    /// `slider` may be null.
    ControlRow(const QString& name, ControlRole role, const QString& help, QWidget* editor, QWidget* slider);

    /// Puts a widget between the name and the slider.
    void insertAboveSlider(QWidget* widget);

private:
    QVBoxLayout* m_layout;
};

} // namespace umatscope
