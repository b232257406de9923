#include "gui/window/Tabs.h"

#include "gui/panels/CachePanel.h"
#include "gui/panels/HistoryPanel.h"
#include "gui/panels/TunerPanel.h"

#include <QMenu>

namespace umatscope {

TabModels::TabModels(Workbench& bench) : workbench(bench), cache(bench), tuning(bench) {
    QObject::connect(
        &workbench.engine(), &EngineWorker::finished, &history,
        [this](const Request&, const Outcome& outcome) { history.add(workbench.document().title(), outcome.report); });
    QObject::connect(&workbench, &Workbench::runFailed, &history,
                     [this](const Failure& failure) { history.addFailure(workbench.document().title(), failure); });
    QObject::connect(&tuning, &TuningControl::changed, &cache, &CacheControl::noteChange);
}

TabDrawer* makeTabs(TabModels& models) {
    auto* strip = new HistoryChart(models.history, HistoryChart::Form::Strip);
    auto* history = new HistoryPanel(models.workbench, models.history);
    auto* tabs = new TabDrawer(strip);
    tabs->addPage("History", history);
    tabs->addPage("Cache", new CachePanel(models.workbench, models.cache));
    tabs->addPage("Tuner", new TunerPanel(models.tuning));
    QObject::connect(strip, &HistoryChart::selected, history, [tabs, history](const auto& entry) {
        tabs->open("History");
        history->select(entry);
    });
    return tabs;
}

void addEngineActions(QMenu* menu, TabDrawer* tabs, Workbench& workbench) {
    menu->addAction("&Run again", QKeySequence("Ctrl+R"), &workbench, &Workbench::rerun);
    menu->addSeparator();
    int number = 0;
    for (const QString& title : tabs->titles())
        menu->addAction('&' + title + " tab", QKeySequence(QString("Alt+%1").arg(++number)), tabs,
                        [tabs, title] { tabs->toggle(title); });
}

} // namespace umatscope
