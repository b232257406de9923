#pragma once

#include "gui/image/play/Player.h"
#include "gui/image/play/TimePlot.h"
#include <QTimer>
#include <QWidget>

class QSlider;
class QSpinBox;
class QToolButton;

namespace umatscope {

class Label;

/// The way through a video, a camera or a stack: Play, the sliders, the page's number, and what the pages gave.
class StackBar : public QWidget {
    Q_OBJECT

public:
    explicit StackBar(Workbench& workbench);

    void pause() { m_player.setPlaying(false); }
    TimePlot& plot() const { return *m_plot; }

signals:
    /// The user is done typing.
    void left();
    void curveWanted();

private:
    struct Axis {
        Label* title;
        QSlider* slider;
    };

    Axis makeAxis(const QString& name);
    StackAxes axes() const;
    void turnTo(int page);
    void refresh();

    Workbench& m_workbench;
    Axis m_slice;
    Axis m_time;
    QSpinBox* m_page;
    QToolButton* m_play;
    QToolButton* m_loop;
    QToolButton* m_saveCurve;
    TimePlot* m_plot = new TimePlot(m_workbench);
    Player m_player{m_workbench};
};

} // namespace umatscope
