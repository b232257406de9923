#include "gui/window/Focus.h"

#include <QComboBox>
#include <QSlider>

namespace umatscope {
namespace {

void focusMainSlider(const QWidget& controls, bool isLocal) {
    focusSlider(controls, isLocal ? "Window" : "Thresh");
}

} // namespace

void focusSlider(const QWidget& parent, const QString& name) {
    for (QSlider* slider : parent.findChildren<QSlider*>()) {
        if (slider->accessibleName() == name)
            slider->setFocus();
    }
}

void keepFocusOnSliders(QWidget& controls, const Workbench& workbench) {
    for (QComboBox* box : controls.findChildren<QComboBox*>()) {
        if (!box->isEditable())
            box->setFocusPolicy(Qt::TabFocus);
    }
    focusMainSlider(controls, workbench.recipe().isLocal);
    // Where a method hides the focused slider, Qt would move on to the next text field.
    QObject::connect(&workbench, &Workbench::recipeChanged, &controls,
                     [&controls, &workbench, wasLocal = workbench.recipe().isLocal]() mutable {
                         const bool isLocal = workbench.recipe().isLocal;
                         const QWidget* focused = controls.window()->focusWidget();
                         if (std::exchange(wasLocal, isLocal) != isLocal && controls.isAncestorOf(focused) &&
                             qobject_cast<const QComboBox*>(focused) == nullptr)
                             focusMainSlider(controls, isLocal);
                     });
}

} // namespace umatscope
