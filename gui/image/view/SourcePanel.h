#pragma once

#include "gui/core/Workbench.h"
#include "gui/look/FactList.h"
#include <QWidget>

class QComboBox;

namespace umatscope {

class Label;

/// The controls of the source's card: its facts, its channel and its contrast. It shows only what the open file has.
class SourcePanel : public QWidget {
    Q_OBJECT

public:
    explicit SourcePanel(Workbench& workbench);

private:
    void chooseChannel(int index);
    void showDocument();
    void showChannel();

    Workbench& m_workbench;
    Label* m_title;
    /// An item's data is a Channel, or a band's number negated.
    QComboBox* m_channel;
    QWidget* m_contrast;
    FactList* m_facts;
};

} // namespace umatscope
