#pragma once

#include "gui/look/Label.h"
#include "gui/program/Inspection.h"

class QCheckBox;
class QPushButton;

namespace umatscope {

/// Which program is watched and how it stands, with Stop and Run again.
class WatchBar : public QWidget {
    Q_OBJECT
public:
    explicit WatchBar(Inspection& inspection);

    /// For the next run, with no capture and no snapshot.
    WatchOrder order() const;
    /// A program that still runs is stopped first.

    void runAgain();

signals:
    void startWanted(const umatscope::WatchOrder& order);

private:
    void refresh();

    Inspection& m_inspection;
    Watch& m_watch;
    Label* m_title = Label::figures();
    Label* m_state = Label::paragraph();
    QCheckBox* m_emptiesCache;
    QCheckBox* m_comparesWithMat;
    QPushButton* m_runAgain;
    QPushButton* m_stop;
    bool m_restarts = false;
};

} // namespace umatscope
