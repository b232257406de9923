#include "gui/program/WatchBar.h"

#include "gui/core/Format.h"
#include "gui/look/WidgetMakers.h"
#include "gui/program/WatchText.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QPushButton>

namespace umatscope {

WatchBar::WatchBar(Watch& watch)
    : m_watch(watch),
      m_emptiesCache(makeCheckBox("Empty disk cache",
                                  "The next run gives OpenCV an empty disk cache in a temporary folder, "
                                  "so that every program compiles and shows its source.")),
      m_runAgain(makeButton("Run again", "Start the program anew (Ctrl+R).", [this] { runAgain(); })),
      m_stop(makeButton("Stop", "Ask the program and its children to end (Ctrl+.). A second time kills them.",
                        [&watch] { watch.stop(); })) {
    m_state->setObjectName("state");
    m_state->setQuiet(true);
    m_title->setFont(fontOf(TypeSize::Title, true));
    auto* words = new QWidget;
    words->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QVBoxLayout* column = makeColumn(words, 0);
    column->addWidget(m_title);
    column->addWidget(m_state);
    QHBoxLayout* row = makeRow({words, m_emptiesCache, m_runAgain, m_stop});
    row->setStretch(0, 1);
    row->setContentsMargins(spacing::margin, 10, spacing::margin, 2);
    setLayout(row);
    for (QWidget* control : QList<QWidget*>{m_emptiesCache, m_runAgain, m_stop})
        control->setVisible(watch.isLive());
    connect(&watch, &Watch::changed, this, &WatchBar::refresh);
    refresh();
}

void WatchBar::runAgain() {
    if (m_watch.isLive() && m_watch.state().hasEnded) {
        WatchOrder order = m_watch.state().order;
        order.emptiesCache = m_emptiesCache->isChecked();
        order.captures.clear();
        emit startWanted(order);
    }
}

void WatchBar::refresh() {
    const WatchState& state = m_watch.state();
    if (const QString title = titleOf(state); title != m_title->text()) {
        m_title->setText(title);
        m_emptiesCache->setChecked(state.order.emptiesCache);
    }
    const QString stand = !m_watch.isLive()  ? (m_watch.isComplete() ? "" : "Reading. ")
                          : !state.hasEnded  ? (m_watch.isStopping() ? "Stopping. " : "Running. ")
                          : state.hasStarted ? "It " + qs(state.ending) + ". "
                                             : "It did not start.";
    m_state->setText(stand + (m_watch.summary() != nullptr ? totalsText(*m_watch.summary()) + '.' : ""));
    m_stop->setText(m_watch.isStopping() && !state.hasEnded ? "Kill" : "Stop");
    m_stop->setEnabled(!state.hasEnded);
    m_runAgain->setEnabled(state.hasEnded);
}

} // namespace umatscope
