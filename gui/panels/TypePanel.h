#pragma once

#include "gui/model/Workbench.h"
#include "gui/widgets/ControlRow.h"
#include "gui/widgets/MarkedSlider.h"

class QComboBox;

namespace umatscope {

/// The slider for the threshold's type, with its name beside it.
class TypePanel : public ControlRow {
    Q_OBJECT

public:
    explicit TypePanel(Workbench& workbench);

    /// The positions of the slider that are compiled already.
    void setMarks(const QList<int>& positions) { m_slider->setMarks(positions); }

private:
    TypePanel(Workbench& workbench, QComboBox* box, MarkedSlider* slider);
    void choose(int code);
    void takeTyped();
    void refresh();

    Workbench& m_workbench;
    QComboBox* m_box;
    MarkedSlider* m_slider;
};

} // namespace umatscope
