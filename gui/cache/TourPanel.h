#pragma once

#include "gui/look/Label.h"

class QPushButton;

namespace umatscope {

/// Five steps that explain the cache, in a strip above the image, so that the sliders stay in reach.
class TourPanel : public QWidget {
    Q_OBJECT

public:
    TourPanel();

    void start() { goTo(0); }

signals:
    /// A step is about the control with this accessible name, and about the sheet or workspace with this title, or
    /// none.
    void pointsAt(const QString& control, const QString& place);
    void ended();

private:
    void goTo(int step);

    int m_step = 0;
    Label* m_title = Label::heading({});
    Label* m_text = Label::paragraph();
    QPushButton* m_back;
    QPushButton* m_next;
};

} // namespace umatscope
