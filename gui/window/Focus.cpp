#include "gui/window/Focus.h"

#include "gui/core/Format.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QLayout>
#include <QSlider>

namespace umatscope {
namespace {

QString mainSliderOf(const Chain& chain) {
    const Parameter& main =
        *std::ranges::find(chain.selector().operation->parameters, Role::Argument, &Parameter::role);
    const auto* intervals = std::get_if<Intervals>(&main.domain);
    return qs(intervals != nullptr ? intervals->all.front().title : main.title);
}

void collectInOrder(const QLayout& layout, QList<QWidget*>& found) {
    for (int index = 0; index < layout.count(); ++index) {
        QWidget* widget = layout.itemAt(index)->widget();
        if (const QLayout* inner = widget != nullptr ? widget->layout() : layout.itemAt(index)->layout())
            collectInOrder(*inner, found);
        else if (widget != nullptr && (widget->focusPolicy() & Qt::TabFocus) != 0)
            found << widget;
    }
}

class TypingTaker : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* /*action*/, QEvent* event) override {
        QWidget* field = event->type() == QEvent::Shortcut ? QApplication::focusWidget() : nullptr;
        if (field != nullptr &&
            (field->inherits("QLineEdit") || field->inherits("QAbstractSpinBox") || field->inherits("QComboBox"))) {
            field->clearFocus();
            if (QApplication::focusWidget() == nullptr)
                field->setFocus();
        }
        return false;
    }
};

} // namespace

void takeTypingBefore(const QList<QAction*>& actions, QObject* owner) {
    auto* taker = new TypingTaker(owner);
    for (QAction* action : actions)
        action->installEventFilter(taker);
}

void focusSlider(const QWidget& parent, const QString& name) {
    for (QWidget* slider : parent.findChildren<QWidget*>()) {
        if (slider->accessibleName() == name && slider->focusPolicy() != Qt::NoFocus && !slider->inherits("QCheckBox"))
            slider->setFocus();
    }
}

void focusMainSlider(const QWidget& controls, const Chain& chain) {
    focusSlider(controls, mainSliderOf(chain));
}

bool focusFirstSlider(const QWidget& controls) {
    for (QSlider* slider : controls.findChildren<QSlider*>()) {
        if (slider->isVisibleTo(&controls)) {
            slider->setFocus();
            return true;
        }
    }
    return false;
}

void orderTabs(QWidget& column) {
    QList<QWidget*> widgets;
    collectInOrder(*column.layout(), widgets);
    for (qsizetype i = 1; i < widgets.size(); ++i)
        QWidget::setTabOrder(widgets[i - 1], widgets[i]);
}

void keepFocusOnSliders(QWidget& controls, const Workbench& workbench) {
    for (QComboBox* box : controls.findChildren<QComboBox*>()) {
        if (!box->isEditable())
            box->setFocusPolicy(Qt::TabFocus);
    }
    focusMainSlider(controls, workbench.chain());
    // Where a method hides the focused slider, Qt would move on to the next text field.
    QObject::connect(&workbench, &Workbench::recipeChanged, &controls,
                     [&controls, &workbench, before = mainSliderOf(workbench.chain())]() mutable {
                         const QString now = mainSliderOf(workbench.chain());
                         const QWidget* focused = controls.window()->focusWidget();
                         if (std::exchange(before, now) != now && controls.isAncestorOf(focused) &&
                             qobject_cast<const QComboBox*>(focused) == nullptr)
                             focusSlider(controls, now);
                     });
}

} // namespace umatscope
