#include "gui/race/RacePanel.h"

#include "gui/core/Format.h"
#include "gui/core/text/RaceText.h"
#include "gui/look/Theme.h"
#include "gui/look/WidgetMakers.h"
#include "gui/race/RaceChart.h"
#include <QPointer>
#include <QPushButton>
#include <QVBoxLayout>

namespace umatscope {

RacePanel::RacePanel(Workbench& workbench)
    : m_workbench(workbench),
      m_start(makeButton("Start the race",
                         "Run the chain on every device and the host, from the host's pixels to a result there.",
                         [this] { isRacing() ? end("Cancelled.") : start(); })),
      m_chart(new RaceChart) {
    m_summary->setObjectName("race summary");
    m_summary->setText(
        "Which device is fastest for this chain, once the transfers count? File > Open sample has large images.");
    Label* title = Label::heading("Every device on the same chain");
    title->setFont(fontOf(TypeSize::Title, true));
    QVBoxLayout* page = makePageLayout(this);
    page->addLayout(makeRow({title, nullptr, m_start}));
    page->addWidget(m_summary);
    page->addWidget(m_chart, 1);
    setFocusProxy(m_start);
    connect(&workbench, &Workbench::documentChanged, this, &RacePanel::markOutdated);
    connect(&workbench, &Workbench::recipeChanged, this, [this] {
        if (m_chain != m_workbench.chain())
            markOutdated();
    });
    connect(&workbench.runs(), &Runs::stopped, this, [this] {
        if (isRacing())
            end("Cancelled.");
    });
}

void RacePanel::start() {
    const Document& document = m_workbench.document();
    if (document.empty() || document.source.capture) {
        m_workbench.messages().refuse("A race needs an open image.");
        return;
    }
    Request request = m_workbench.request();
    m_stop = {};
    request.stop = m_stop.get_token();
    m_race = std::make_shared<Race>(request);
    m_input = qs(document.title()) + QString(", %1 × %2. ").arg(document.shape().width).arg(document.shape().height);
    m_chain = m_workbench.chain();
    m_start->setText("Cancel");
    m_summary->setText(m_input + "Racing…");
    m_chart->setLaps({});
    runNext();
}

void RacePanel::markOutdated() {
    if (!std::exchange(m_chain, std::nullopt))
        return;
    const QString mark = "Before the last change: ";
    m_input.prepend(mark);
    m_summary->setText(mark + m_summary->text());
}

void RacePanel::runNext() {
    const auto isCurrent = [panel = QPointer(this), race = std::weak_ptr(m_race)] {
        return panel && panel->m_race && panel->m_race == race.lock();
    };
    m_workbench.worker().postStep(
        {[this, isCurrent, weak = std::weak_ptr(m_race)](Engine& engine) -> TaskThread::Continuation {
             const std::shared_ptr<Race> race = weak.lock();
             if (!race)
                 return nullptr;
             const bool hasMore = race->runNext(engine);
             return [this, isCurrent, hasMore, laps = race->laps()] {
                 if (!isCurrent())
                     return;
                 m_chart->setLaps(laps);
                 hasMore ? runNext() : end(raceSummary(laps));
             };
         },
         [this, isCurrent](const Failure& failure) {
             if (isCurrent())
                 end(sentence(failure.message));
         },
         "Racing. Ctrl+. stops it"});
}

void RacePanel::end(const QString& summary) {
    m_stop.request_stop();
    m_race.reset();
    m_start->setText("Start the race");
    m_summary->setText(m_input + summary);
}

} // namespace umatscope
