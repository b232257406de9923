#pragma once

#include "gui/look/Label.h"
#include "gui/program/Watch.h"

class QCheckBox;
class QPushButton;

namespace umatscope {

/// Which program is watched and how it stands, with Stop and Run again.
class WatchBar : public QWidget {
    Q_OBJECT
public:
    explicit WatchBar(Watch& watch);

    void runAgain();

signals:
    void startWanted(const umatscope::WatchOrder& order);

private:
    void refresh();

    Watch& m_watch;
    Label* m_title = Label::heading({});
    Label* m_state = Label::quiet();
    QCheckBox* m_emptiesCache;
    QPushButton* m_runAgain;
    QPushButton* m_stop;
};

} // namespace umatscope
