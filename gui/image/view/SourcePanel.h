#pragma once

#include "gui/core/Workbench.h"
#include <QWidget>

class QComboBox;
class QToolButton;

namespace umatscope {

class Label;

/// The bar under the picture: channel, place in a stack and contrast. It shows only what the open file has.
class SourcePanel : public QWidget {
    Q_OBJECT

public:
    explicit SourcePanel(Workbench& workbench);

signals:
    /// The user is done typing.
    void left();

private:
    void chooseChannel(int index);
    void showDocument();
    void showChannel();

    Workbench& m_workbench;
    Label* m_title;
    /// An item's data is a Channel, or a band's number negated.
    QComboBox* m_channel;
    QToolButton* m_contrast;
};

} // namespace umatscope
