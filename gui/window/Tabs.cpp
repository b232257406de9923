#include "gui/window/Tabs.h"

#include "gui/cache/CachePanel.h"
#include "gui/cache/ComparisonPanel.h"
#include "gui/history/HistoryPanel.h"
#include "gui/tune/TunerPanel.h"

#include "gui/core/Format.h"
#include "gui/core/ProductProgram.h"
#include <QMenu>
#include <QProcess>

namespace umatscope {

namespace {

/// A driver reads the name of its cache only when it starts, so this takes a new process.
void startCold(Workbench& workbench) {
    QStringList arguments{"--cold"};
    if (const QString device = qs(workbench.recipe().device); !device.isEmpty())
        arguments << "--device" << device;
    if (const Path& path = workbench.document().path; !path.empty())
        arguments << pathText(path);
    if (!QProcess::startDetached(productProgram(), arguments))
        workbench.messages().refuse("The new window cannot be started.");
}

} // namespace

TabModels::TabModels(Workbench& bench, const QString& draftFolder)
    : workbench(bench), cache(bench), tuning(bench), kernel(bench, draftFolder) {
    const auto input = [this] {
        const Document& document = workbench.document();
        return RunInput{qs(document.title()), document.page, document.channelName()};
    };
    QObject::connect(&workbench.runs(), &Runs::finished, &history,
                     [this, input](const Report& report) { history.add(input(), report); });
    QObject::connect(&workbench.runs(), &Runs::failed, &history,
                     [this, input](const Failure& failure) { history.addFailure(input(), failure); });
    QObject::connect(&workbench.runs(), &Runs::compared, &history, &History::noteComparison);
    QObject::connect(&workbench.worker(), &EngineWorker::traced, &history, &History::addBackground);
    QObject::connect(&tuning, &TuningControl::changed, &cache, &CacheControl::noteChange);
}

void TabModels::stop() {
    workbench.runs().stop();
    if (tuning.isRunning())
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
    menu->addAction("&Stop", QKeySequence("Ctrl+."), tabs, [&models] { models.stop(); });
    menu->addAction("Use the &built-in kernel", QKeySequence("Ctrl+B"), &models.kernel, &KernelDocument::useBuiltIn);
    menu->addSeparator();
    QAction* asOpenCv = menu->addAction("Launch as &OpenCV would", &models.workbench, [&models](bool isOn) {
        models.workbench.edit([&](Recipe& recipe) { recipe.asOpenCv = isOn; });
    });
    asOpenCv->setCheckable(true);
    QObject::connect(&models.workbench, &Workbench::recipeChanged, asOpenCv,
                     [asOpenCv, &models] { asOpenCv->setChecked(models.workbench.recipe().asOpenCv); });
    menu->addAction("Start co&ld in a new window", &models.workbench, [&models] { startCold(models.workbench); });
    menu->addSeparator();
    int number = 0;
    for (const QString& title : tabs->titles())
        menu->addAction('&' + title + " tab", QKeySequence(QString("Alt+%1").arg(++number)), tabs,
                        [tabs, title] { tabs->toggle(title); });
}

} // namespace umatscope
