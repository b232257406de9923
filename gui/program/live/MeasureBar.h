#pragma once

#include "gui/program/live/LiveValues.h"

#include <QWidget>

class QPushButton;

namespace umatscope {

class Label;

/// Under a call's picture: Hold frame, and a plot of the call over the frames, in which a click goes back to one.
class MeasureBar : public QWidget {
    Q_OBJECT

public:
    explicit MeasureBar(LiveValues& values);

    void toggleHolding();

signals:
    void noticed(const QString& message);

private:
    void refresh();

    LiveValues& m_values;
    QPushButton* m_hold;
    QPushButton* m_latest;
    QWidget* m_plot;
    Label* m_figure;
    bool m_holds = false;
};

} // namespace umatscope
