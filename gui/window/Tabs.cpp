#include "gui/window/Tabs.h"

#include "gui/panels/CachePanel.h"
#include "gui/panels/ComparisonPanel.h"
#include "gui/panels/HistoryPanel.h"
#include "gui/panels/KernelPanel.h"
#include "gui/panels/TunerPanel.h"

#include <QMenu>

namespace umatscope {

TabModels::TabModels(Workbench& bench, const QString& draftFolder)
    : workbench(bench), cache(bench), tuning(bench), kernel(bench, draftFolder) {
    QObject::connect(
        &workbench.engine(), &EngineWorker::finished, &history,
        [this](const Request&, const Outcome& outcome) { history.add(workbench.document().title(), outcome.report); });
    QObject::connect(&workbench, &Workbench::runFailed, &history,
                     [this](const Failure& failure) { history.addFailure(workbench.document().title(), failure); });
    QObject::connect(&workbench, &Workbench::compared, &history, &History::noteDifferences);
    QObject::connect(&tuning, &TuningControl::changed, &cache, &CacheControl::noteChange);
}

void TabModels::stopEditedKernel() {
    workbench.engine().stopEditedKernel();
    if (workbench.recipe().kernel)
        tuning.cancel();
}

TabDrawer* makeTabs(TabModels& models) {
    auto* strip = new HistoryChart(models.history, HistoryChart::Form::Strip);
    auto* history = new HistoryPanel(models.workbench, models.history);
    auto* comparison = new ComparisonPanel(models.workbench);
    auto* cache = new CachePanel(models.cache, comparison);
    QObject::connect(cache, &CachePanel::comparisonWanted, comparison, &ComparisonPanel::measure);
    auto* tabs = new TabDrawer(strip);
    tabs->addPage("History", history);
    tabs->addPage("Cache", cache);
    tabs->addPage("Tuner", new TunerPanel(models.tuning));
    tabs->addPage("Kernel", new KernelPanel(models.workbench, models.kernel, [&models] { models.stopEditedKernel(); }));
    QObject::connect(strip, &HistoryChart::selected, history, [tabs, history](const auto& entry) {
        tabs->open("History");
        history->select(entry);
    });
    return tabs;
}

void addEngineActions(QMenu* menu, TabDrawer* tabs, TabModels& models) {
    menu->addAction("&Run again", QKeySequence("Ctrl+R"), &models.workbench, &Workbench::rerun);
    menu->addAction("Run the &edited kernel", &models.kernel, &KernelDocument::run)
        ->setShortcuts({{"Ctrl+Return"}, {"Ctrl+Enter"}});
    menu->addAction("&Stop the edited kernel", QKeySequence("Ctrl+."), tabs, [&models] { models.stopEditedKernel(); });
    menu->addAction("Use the &built-in kernel", QKeySequence("Ctrl+B"), &models.kernel, &KernelDocument::useBuiltIn);
    menu->addSeparator();
    int number = 0;
    for (const QString& title : tabs->titles())
        menu->addAction('&' + title + " tab", QKeySequence(QString("Alt+%1").arg(++number)), tabs,
                        [tabs, title] { tabs->toggle(title); });
}

} // namespace umatscope
