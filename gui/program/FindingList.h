#pragma once

#include "gui/program/Inspection.h"

#include <QListWidget>

namespace umatscope {

/// What to change in a watched program, as cards. A click on one leads to its call.
class FindingList : public QListWidget {
public:
    explicit FindingList(Inspection& inspection);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    void followSelection();

    Inspection& m_inspection;
};

} // namespace umatscope
