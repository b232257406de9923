#include "gui/image/play/StackBar.h"

#include "gui/core/Format.h"
#include "gui/image/play/PaceLine.h"
#include "gui/image/play/TimePlot.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"
#include <QAction>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>

namespace umatscope {

StackBar::StackBar(Workbench& workbench)
    : m_workbench(workbench), m_slice(makeAxis("Slice")), m_time(makeAxis("Time")), m_page(new QSpinBox),
      m_play(new QToolButton), m_loop(new QToolButton),
      m_saveCurve(
          makeLink("Save curve…", "Run the whole file, fill the plot, and save its counts and shares as CSV.")) {
    m_page->setAccessibleName("Page");
    m_page->setKeyboardTracking(false);
    m_play->setText("Play (P)");
    m_play->setToolTip("Play or pause. A stack plays through time if it has that, and otherwise through its slices.");
    m_play->setAccessibleName("Play");
    m_play->setMinimumWidth(fontMetrics().horizontalAdvance("Pause (P)") + 12);
    m_play->setCheckable(true);
    m_play->setFocusPolicy(Qt::TabFocus);
    m_loop->setCheckable(true);
    m_loop->setChecked(true);
    m_loop->setText("Loop");
    m_loop->setToolTip("Start over at the end.");
    m_loop->setFocusPolicy(Qt::TabFocus);
    QVBoxLayout* column = makeColumn(this, 3);
    column->setContentsMargins(spacing::margin, 6, spacing::margin, 4);
    column->addWidget(m_plot);
    column->addLayout(makeRow({m_play, m_slice.title, m_slice.slider, m_time.title, m_time.slider, m_page, m_loop}));
    m_saveCurve->setFont(fontOf(TypeSize::Small));
    m_saveCurve->setMaximumHeight(m_saveCurve->fontMetrics().height() + 4);
    QHBoxLayout* foot = makeRow({new PaceLine(m_player), m_saveCurve});
    foot->setStretch(0, 1);
    column->addLayout(foot);
    setAutoFillBackground(true);
    hide();

    const auto addKey = [this](const char* keys, const std::function<void()>& act) {
        connect(addAction({}, QKeySequence(keys)), &QAction::triggered, this, act);
    };
    const auto step = [this](int by) {
        m_player.setPlaying(false);
        const PlayedAxis axis(m_workbench.document());
        const int place = axis.place + (m_workbench.recipe().page - axis.page) / axis.stride + by;
        turnTo(axis.pageAt(m_workbench.document().decoded.isLive ? axis.place + 1
                                                                 : std::clamp(place, 0, axis.length - 1)));
    };
    addKey("P", [this] { m_play->toggle(); });
    addKey(",", [step] { step(-1); });
    addKey(".", [step] { step(1); });
    connect(m_play, &QToolButton::toggled, &m_player, &Player::setPlaying);
    connect(m_loop, &QToolButton::toggled, &m_player, &Player::setLooping);
    connect(m_saveCurve, &QToolButton::clicked, this, &StackBar::curveWanted);
    connect(&m_player, &Player::changed, this, [this] {
        m_play->setChecked(m_player.isPlaying());
        m_play->setText(m_player.isPlaying() ? "Pause (P)" : "Play (P)");
    });
    connect(&workbench, &Workbench::pageTurned, this, &StackBar::refresh);
    connect(m_page, &QSpinBox::valueChanged, this, &StackBar::turnTo);
    connect(m_page->findChild<QLineEdit*>(), &QLineEdit::returnPressed, this, &StackBar::left);
    onKey(m_page, Qt::Key_Escape, [this] {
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

void StackBar::refresh() {
    const Decoded& decoded = m_workbench.document().decoded;
    const QString noun = decoded.seconds ? "Frame" : "Page";
    m_page->setAccessibleName(noun);
    m_page->setToolTip("The number of the " + noun.toLower() + ". The comma and full stop keys step back and forth.");
    const StackAxes all = axes();
    const int plane = (m_workbench.recipe().page - 1) / all.channels;
    const auto show = [&](const Axis& axis, const QString& title, int place, int count) {
        const QSignalBlocker silence(axis.slider);
        axis.slider->setRange(0, count - 1);
        if (!axis.slider->isSliderDown())
            axis.slider->setValue(place);
        axis.title->setText(decoded.axes ? title + ' ' + QString::number(place + 1) : noun);
        axis.title->setMinimumWidth(
            axis.title->fontMetrics().horizontalAdvance(decoded.axes ? title + " 0" + QString::number(count) : noun));
        axis.title->setVisible(count > 1);
        axis.slider->setVisible(count > 1);
    };
    show(m_slice, "Slice", plane % all.slices, all.slices);
    show(m_time, "Time", plane / all.slices, all.frames);
    if (decoded.seconds) {
        const double seconds = *decoded.seconds;
        m_time.title->setText(QString("%1:%2")
                                  .arg(static_cast<int>(seconds / 60))
                                  .arg(decimalText(std::fmod(seconds, 60), 2).rightJustified(5, '0')));
        m_time.title->setMinimumWidth(m_time.title->fontMetrics().horizontalAdvance("00:00.00"));
        m_time.title->show();
    }
    for (QWidget* ofFiles : QList<QWidget*>{m_page, m_loop, m_saveCurve})
        ofFiles->setVisible(!decoded.isLive);

    const QSignalBlocker silence(m_page);
    m_page->setRange(1, decoded.pages);
    m_page->setSuffix(QString(" of %1").arg(decoded.pages));
    if (!m_player.isPlaying() || !m_page->hasFocus())
        m_page->setValue(m_workbench.recipe().page);
    setVisible(decoded.hasMorePages());
}

} // namespace umatscope
