#include "gui/program/swap/SwapBar.h"

#include "gui/core/Format.h"
#include "gui/look/Painting.h"
#include "gui/look/WidgetMakers.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QPainter>
#include <QPushButton>
#include <ranges>

namespace umatscope {

SwapBar::SwapBar(ProgramPanel& program)
    : m_program(program),
      m_swaps(makeCheckBox("Swap it in", "Ctrl+Enter also puts this text into the running program.", true)),
      m_restore(makeButton("Restore the original", "The program runs its own kernel again.", [this] { send({}); })),
      m_runAgain(makeButton("Run it with this kernel", "Start the program again, with the editor's kernel in it.",
                            [this] { m_program.runWith(*m_offered); })) {
    m_state->setObjectName("swap state");
    m_state->setQuiet(true);
    m_gain->setObjectName("swap gain");
    m_chart->setFixedSize(180, 24);
    m_chart->setToolTip("The latest frames. Those with your kernel are green, or orange if it gives other pixels.");
    QVBoxLayout* column = makeColumn(this, 3);
    column->setContentsMargins(10, 6, 10, 6);
    QHBoxLayout* row = makeRow({m_swaps, m_chart, m_gain, m_restore, m_runAgain});
    row->setStretch(2, 1);
    column->addLayout(row);
    column->addWidget(m_state);
    connect(&program, &ProgramPanel::changed, this, &SwapBar::refresh);
    connect(m_swaps, &QCheckBox::toggled, this, [this] { refresh(); });
    hide();
}

void SwapBar::setKernel(const std::string& kernel) {
    if (std::exchange(m_kernel, kernel) != kernel)
        m_offered.reset();
    refresh();
}

bool SwapBar::isRunning() const {
    return !isHidden() && !m_program.watch()->state().hasEnded;
}

void SwapBar::offer(std::optional<Replacement> replacement, std::size_t differingPixels) {
    m_differingPixels = differingPixels;
    m_offered = std::move(replacement);
    if (isRunning() && m_swaps->isChecked())
        send(m_offered);
    refresh();
}

void SwapBar::send(const std::optional<Replacement>& replacement) {
    try {
        m_program.watch()->replace(replacement);
    } catch (const Error& error) {
        emit refused(sentence(error.what()));
    }
}

void SwapBar::refresh() {
    const Watch* watch = m_program.watch();
    setHidden(m_kernel.empty() || watch == nullptr || !watch->isLive() || watch->summary() == nullptr ||
              std::ranges::count(watch->summary()->kernels(), m_kernel) == 0);
    if (!isVisible())
        return;
    const Inspection& inspection = *m_program.inspection();
    m_times = {inspection.frames(), inspection.profile(), watch->state().swaps};
    const QString program = shortened(titleOf(watch->state()), 40);
    m_state->setText(
        !isRunning() ? program + ' ' + qs(watch->state().ending) + '.' +
                           (m_offered ? " Your kernel would run inside it, and can crash it." : "")
        : !m_times.problem.isEmpty()
            ? sentence((m_times.isSwapped ? "The last good text still runs, since " : "The original runs, since ") +
                       m_times.problem)
        : m_times.isSwapped && m_differingPixels > 0
            ? "Your kernel changes the result of " + program + ": " + countText(m_differingPixels, "pixel") +
                  " unlike the capture."
        : m_times.isSwapped ? "Your kernel runs inside " + program + '.'
        : m_swaps->isChecked()
            ? "Ctrl+Enter swaps an edit into " + program + ". It then runs inside that program, and can crash it."
            : program + " runs its own kernel.");
    m_gain->setText(m_times.text());
    m_swaps->setVisible(isRunning());
    m_restore->setVisible(isRunning() && m_times.isSwapped);
    m_runAgain->setVisible(!isRunning() && m_offered);
    update();
}

void SwapBar::showEvent(QShowEvent* /*event*/) {
    QTimer::singleShot(0, this, &SwapBar::refresh);
}

void SwapBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    fillRounded(painter, rect(), colourOf(Surface::Raised, palette()));
    std::vector<double> times{0};
    std::ranges::transform(m_times.bars, std::back_inserter(times), &SwapTimes::Bar::ms);
    std::ranges::sort(times);
    // One slow frame must not flatten the others.
    const double tallest = 1.1 * times[times.size() * 9 / 10];
    const QRectF chart = m_chart->geometry();
    double right = chart.right();
    for (const SwapTimes::Bar& bar : std::views::reverse(m_times.bars)) {
        const double length = chart.height() * std::min(1.0, bar.ms / tallest);
        painter.fillRect(QRectF(right -= 2, chart.bottom() - length, 1.5, length),
                         bar.isSwapped ? colourOf(m_differingPixels > 0 ? Tone::Compiled : Tone::Memory, palette())
                                       : quietText(palette()));
    }
}

} // namespace umatscope
