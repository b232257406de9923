#pragma once

#include "gui/model/Workbench.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QSpinBox;

namespace umatscope {

/// Chooses the channel and the page. Each control shows only for an image that has several.
class SourcePanel : public QWidget {
    Q_OBJECT

public:
    explicit SourcePanel(Workbench& workbench);

signals:
    /// Typing has ended, so the keyboard should go back to a slider.
    void left();

private:
    void showDocument();
    void showRecipe();

    Workbench& m_workbench;
    QFormLayout* m_form;
    QComboBox* m_channel;
    QSpinBox* m_page;
};

} // namespace umatscope
