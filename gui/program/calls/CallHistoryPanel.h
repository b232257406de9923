#pragma once

#include "gui/program/Watch.h"
#include "gui/program/calls/CallList.h"

#include <QTableView>

namespace umatscope {

/// The History of a watched program: a row for each call. It follows the latest until the user scrolls or picks one.
class CallHistoryPanel : public QTableView {
    Q_OBJECT
public:
    CallHistoryPanel(Watch& watch, CallList& calls);

private:
    void showSelection();

    Watch& m_watch;
    const CallList& m_calls;
};

} // namespace umatscope
