#include "gui/look/Segments.h"

#include "gui/look/Painting.h"
#include "gui/look/WidgetMakers.h"

#include <QAction>
#include <QToolButton>

namespace umatscope {
namespace {

class Segment : public QToolButton {
public:
    QSize sizeHint() const override { return minimumSizeHint() + QSize(14, 0); }
    QSize minimumSizeHint() const override {
        return {fontMetrics().horizontalAdvance(text()) + 8, spacing::controlHeight};
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        if (isChecked())
            fillRounded(painter, rect(), colourOf(Surface::Chosen, palette()));
        if (hasFocus())
            drawFocus(painter, rect(), palette());
        painter.setPen(isChecked() || underMouse() ? palette().windowText().color() : quietText(palette()));
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextHideMnemonic, text());
    }
};

} // namespace

Segments::Segments(const QList<QAction*>& actions, const QString& verb, QWidget* parent) : QWidget(parent) {
    QHBoxLayout* row = makeRow({});
    row->setContentsMargins(2, 2, 2, 2);
    row->setSpacing(0);
    setLayout(row);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    for (QAction* action : actions) {
        auto* button = new Segment;
        button->setDefaultAction(action);
        button->setAccessibleName(verb + ' ' + action->iconText());
        button->setFocusPolicy(Qt::TabFocus);
        button->setAttribute(Qt::WA_Hover);
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        row->addWidget(button);
        button->setHidden(!action->isVisible());
        connect(action, &QAction::visibleChanged, button,
                [button, action] { button->setVisible(action->isVisible()); });
    }
}

void Segments::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    fillRounded(painter, rect(), colourOf(Surface::Raised, palette()), spacing::radius + 2);
}

} // namespace umatscope
