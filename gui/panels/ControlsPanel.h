#pragma once

#include "gui/model/Workbench.h"
#include "gui/widgets/NumberControl.h"

class QComboBox;

namespace umatscope {

/// The sliders for type, thresh, maxval and stride.
class ControlsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ControlsPanel(Workbench& workbench);

    void focusThresh();

signals:
    void refused(const QString& message);

private:
    QWidget* makeTypeRow();
    void takeTypedType();
    void showDocument();
    void showRecipe();

    Workbench& m_workbench;
    QComboBox* m_typeBox;
    MarkedSlider* m_typeSlider;
    NumberControl* m_thresh;
    NumberControl* m_maxval;
    NumberControl* m_stride;
};

} // namespace umatscope
