#include "gui/look/Segments.h"

#include "gui/look/Painting.h"
#include "gui/look/WidgetMakers.h"

#include <QAction>
#include <QMenu>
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

Segments::Segments(const QList<QAction*>& actions, const QString& verb, QWidget* parent)
    : QWidget(parent), m_folded(new Segment) {
    QHBoxLayout* row = makeRow({m_folded});
    row->setSizeConstraint(QLayout::SetNoConstraint);
    m_folded->setAccessibleName(verb);
    m_folded->setFocusPolicy(Qt::TabFocus);
    m_folded->setPopupMode(QToolButton::InstantPopup);
    m_folded->setMenu(new QMenu(m_folded));
    m_folded->menu()->addActions(actions);
    m_folded->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    row->setContentsMargins(2, 2, 2, 2);
    row->setSpacing(0);
    setLayout(row);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    for (QAction* action : actions) {
        QToolButton* button = m_buttons.emplace_back(new Segment);
        button->setDefaultAction(action);
        button->setAccessibleName(verb + ' ' + action->iconText());
        button->setFocusPolicy(Qt::TabFocus);
        button->setAttribute(Qt::WA_Hover);
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        row->addWidget(button);
        connect(action, &QAction::changed, this, &Segments::arrange);
    }
    arrange();
}

int Segments::widthOfButtons(QSize (QWidget::*hint)() const) const {
    int sum = 4;
    for (const QToolButton* button : m_buttons)
        sum += button->defaultAction()->isVisible() ? (button->*hint)().width() : 0;
    return sum;
}

QSize Segments::sizeHint() const {
    return {widthOfButtons(&QWidget::sizeHint), spacing::controlHeight + 4};
}

QSize Segments::minimumSizeHint() const {
    return {std::min(m_folded->minimumSizeHint().width() + 4, widthOfButtons(&QWidget::minimumSizeHint)),
            spacing::controlHeight + 4};
}

void Segments::arrange() {
    const bool isFolded = testAttribute(Qt::WA_Resized) && width() < widthOfButtons(&QWidget::minimumSizeHint);
    for (QToolButton* button : std::as_const(m_buttons)) {
        button->setVisible(!isFolded && button->defaultAction()->isVisible());
        if (button->defaultAction()->isChecked() || m_folded->text().isEmpty())
            m_folded->setText(button->defaultAction()->iconText() + " ▾");
    }
    m_folded->setVisible(isFolded);
    updateGeometry();
}

void Segments::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void Segments::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    fillRounded(painter, rect(), colourOf(Surface::Raised, palette()), spacing::radius + 2);
}

} // namespace umatscope
