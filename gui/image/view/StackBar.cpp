#include "gui/image/view/StackBar.h"

#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"
#include <QHBoxLayout>
#include <QLineEdit>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>

namespace umatscope {

StackBar::StackBar(Workbench& workbench)
    : m_workbench(workbench), m_slice(makeAxis("Slice")), m_time(makeAxis("Time")), m_page(new QSpinBox),
      m_play(new QToolButton) {
    m_page->setAccessibleName("Page");
    m_page->setToolTip("The page of the stack (Ctrl+Page Up and Ctrl+Page Down).");
    m_page->setKeyboardTracking(false);
    m_play->setText("Play");
    m_play->setToolTip("Step through time, or else through the slices, over and over.");
    m_play->setCheckable(true);
    m_play->setFocusPolicy(Qt::TabFocus);
    setLayout(makeRow({m_slice.title, m_slice.slider, m_time.title, m_time.slider, m_page, m_play}));
    layout()->setContentsMargins(spacing::margin, 4, spacing::margin, 4);
    setAutoFillBackground(true);
    hide();

    m_player.setInterval(80);
    connect(&m_player, &QTimer::timeout, this, &StackBar::advance);
    connect(m_play, &QToolButton::toggled, this, [this](bool plays) { plays ? m_player.start() : m_player.stop(); });
    connect(&workbench, &Workbench::openFailed, this, [this] { m_play->setChecked(false); });
    connect(m_page, &QSpinBox::valueChanged, this, &StackBar::turnTo);
    connect(m_page->findChild<QLineEdit*>(), &QLineEdit::returnPressed, this, &StackBar::left);
    onEscape(m_page, [this] {
        m_page->setValue(m_workbench.recipe().page);
        emit left();
    });
    connect(&workbench, &Workbench::recipeChanged, this, &StackBar::refresh);
}

StackBar::Axis StackBar::makeAxis(const QString& name) {
    const Axis axis{Label::heading(name), new QSlider(Qt::Horizontal)};
    axis.slider->setAccessibleName(name);
    axis.slider->setMinimumWidth(50);
    connect(axis.slider, &QSlider::valueChanged, this, [this] {
        const StackAxes all = axes();
        turnTo(1 + (m_workbench.recipe().page - 1) % all.channels +
               all.channels * (m_slice.slider->value() + all.slices * m_time.slider->value()));
    });
    return axis;
}

StackAxes StackBar::axes() const {
    const Decoded& decoded = m_workbench.document().decoded;
    return decoded.axes.value_or(StackAxes{.slices = decoded.pages});
}

void StackBar::turnTo(int page) {
    m_workbench.edit([&](Recipe& recipe) { recipe.page = page; });
}

void StackBar::advance() {
    QSlider* slider = (axes().frames > 1 ? m_time : m_slice).slider;
    if (m_workbench.isSettled())
        slider->setValue((slider->value() + 1) % (slider->maximum() + 1));
}

void StackBar::refresh() {
    const Decoded& decoded = m_workbench.document().decoded;
    const StackAxes all = axes();
    const int plane = (m_workbench.recipe().page - 1) / all.channels;
    const auto show = [&](const Axis& axis, const QString& title, int place, int count) {
        const QSignalBlocker silence(axis.slider);
        axis.slider->setRange(0, count - 1);
        axis.slider->setValue(place);
        axis.title->setText(decoded.axes ? title + ' ' + QString::number(place + 1) : "Page");
        axis.title->setMinimumWidth(
            axis.title->fontMetrics().horizontalAdvance(decoded.axes ? title + " 0" + QString::number(count) : "Page"));
        axis.title->setVisible(count > 1);
        axis.slider->setVisible(count > 1);
    };
    show(m_slice, "Slice", plane % all.slices, all.slices);
    show(m_time, "Time", plane / all.slices, all.frames);
    const QSignalBlocker silence(m_page);
    m_page->setRange(1, decoded.pages);
    m_page->setSuffix(QString(" of %1").arg(decoded.pages));
    m_page->setValue(m_workbench.recipe().page);
    if (decoded.pages == 1)
        m_play->setChecked(false);
    setVisible(decoded.pages > 1);
}

} // namespace umatscope
