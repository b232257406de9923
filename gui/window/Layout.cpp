#include "gui/window/Layout.h"

#include <QBoxLayout>
#include <QScrollArea>

namespace umatscope {

QWidget* sideColumn(const QList<QWidget*>& panels, QWidget* footer, int characters) {
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(10, 8, 10, 6);
    layout->setSpacing(6);
    for (QWidget* panel : panels)
        layout->addWidget(panel);
    layout->addStretch();

    auto* column = new QScrollArea;
    column->setWidget(content);
    column->setWidgetResizable(true);
    column->setFrameShape(QFrame::NoFrame);
    column->setFocusPolicy(Qt::NoFocus);
    column->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    column->setMinimumWidth(characters * column->fontMetrics().horizontalAdvance('x'));
    if (footer == nullptr)
        return column;
    footer->setContentsMargins(10, 2, 10, 6);
    return stacked({column, footer}, column);
}

QString windowTitleFor(QString subject) {
    // Qt takes "[*]" in a title for a placeholder, and a doubled one for itself.
    return subject.replace("[*]", "[*][*]") + " – UMatScope";
}

QWidget* stacked(const QList<QWidget*>& widgets, const QWidget* growing) {
    auto* stack = new QWidget;
    auto* layout = new QVBoxLayout(stack);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget* widget : widgets)
        layout->addWidget(widget, widget == growing ? 1 : 0);
    return stack;
}

} // namespace umatscope
