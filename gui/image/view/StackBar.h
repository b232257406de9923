#pragma once

#include "gui/core/Workbench.h"
#include <QTimer>
#include <QWidget>

class QSlider;
class QSpinBox;
class QToolButton;

namespace umatscope {

class Label;

/// Sliders through the slices and frames of a stack, the page's number, and Play.
class StackBar : public QWidget {
    Q_OBJECT

public:
    explicit StackBar(Workbench& workbench);

signals:
    /// The user is done typing.
    void left();

private:
    struct Axis {
        Label* title;
        QSlider* slider;
    };

    Axis makeAxis(const QString& name);
    StackAxes axes() const;
    void turnTo(int page);
    void advance();
    void refresh();

    Workbench& m_workbench;
    Axis m_slice;
    Axis m_time;
    QSpinBox* m_page;
    QToolButton* m_play;
    QTimer m_player;
};

} // namespace umatscope
