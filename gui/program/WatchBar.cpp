#include "gui/program/WatchBar.h"

#include "gui/core/Format.h"
#include "gui/core/text/WatchText.h"
#include "gui/look/WidgetMakers.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QPushButton>

namespace umatscope {

namespace {

QString standOf(const Watch& watch) {
    const WatchState& state = watch.state();
    if (!watch.isLive())
        return watch.isComplete() ? "" : "Reading. ";
    if (state.hasEnded)
        return state.hasStarted ? "It " + qs(state.ending) + ". " : "It did not start. ";
    if (state.isTrying)
        return "It has ended, and other forms of its calls are being tried. ";
    return watch.isStopping() ? "Stopping. " : "Running. ";
}

} // namespace

WatchBar::WatchBar(Inspection& inspection)
    : m_inspection(inspection), m_watch(inspection.watch()),
      m_emptiesCache(makeCheckBox("Empty cache", "The next run gives OpenCV an empty disk cache in a temporary folder, "
                                                 "so that every program compiles and shows its source.")),
      m_comparesWithMat(makeCheckBox(
          "Against Mat", "The next run compares the times and results of Python's calls with those on a Mat.")),
      m_runAgain(makeButton("Run again",
                            "Start the program again, with your values (Ctrl+R). A running program is stopped first.",
                            [this] { runAgain(); })),
      m_stop(makeButton("Stop", "Ask the program and its children to end (Ctrl+.). A second time kills them.",
                        [this] { m_watch.stop(); })) {
    m_state->setObjectName("state");
    m_state->setQuiet(true);
    // The sliders below stay in place when the text needs a second line.
    m_state->setMinimumHeight(2 * m_state->fontMetrics().lineSpacing());
    m_state->setAlignment(Qt::AlignTop);
    m_title->setFont(fontOf(TypeSize::Title, true));
    m_title->setMinimumHeight(28);
    QVBoxLayout* column = makeColumn(this, spacing::gap);
    QHBoxLayout* row = makeRow({m_title, m_runAgain, m_stop});
    row->setStretch(0, 1);
    column->addLayout(row);
    column->addLayout(makeRow({m_emptiesCache, m_comparesWithMat}));
    column->addWidget(m_state);

    connect(&inspection, &Inspection::changed, this, &WatchBar::refresh);
    refresh();
}

WatchOrder WatchBar::order() const {
    WatchOrder order = m_watch.nextOrder();
    order.emptiesCache = m_emptiesCache->isChecked();
    order.comparesWithMat = m_comparesWithMat->isChecked();
    return order;
}

void WatchBar::runAgain() {
    if (!m_watch.isLive() || std::exchange(m_restarts, true))
        return;
    m_watch.stop();
}

void WatchBar::refresh() {
    const WatchState& state = m_watch.state();
    if (const QString title = titleOf(state); title != m_title->text()) {
        m_title->setText(title);
        m_title->setToolTip(asRichText(title));
        m_emptiesCache->setChecked(state.order.emptiesCache);
        m_comparesWithMat->setChecked(state.order.comparesWithMat);
    }
    const RunBefore* before = m_inspection.before().get();
    m_state->setText(
        standOf(m_watch) + framesText(m_inspection.frames()) + '.' +
        (before != nullptr ? " The run before took " + durationText(before->frames.medianMs()) + '.' : ""));
    m_state->setToolTip(m_watch.summary() != nullptr ? totalsText(*m_watch.summary()) : "");
    m_stop->setText(state.isTrying ? "Skip" : m_watch.isStopping() ? "Kill" : "Stop");
    m_stop->setVisible(!state.hasEnded);
    m_runAgain->setVisible(m_watch.isLive());
    for (QCheckBox* box : {m_emptiesCache, m_comparesWithMat})
        box->setVisible(m_watch.isLive() && state.hasEnded);
    if (state.hasEnded && std::exchange(m_restarts, false))
        emit startWanted(order());
    else if (m_restarts && state.isTrying)
        m_watch.folder().askToStop();
}

} // namespace umatscope
