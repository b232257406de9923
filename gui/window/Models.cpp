#include "gui/window/Models.h"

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

Models::Models(Workbench& bench, const QString& draftFolder)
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

void Models::stop() {
    workbench.runs().stop();
    if (tuning.isRunning())
        tuning.cancel();
}

void addEngineActions(QMenu* menu, Models& models) {
    menu->addAction("&Run again", QKeySequence("Ctrl+R"), &models.workbench, &Workbench::rerun);
    menu->addAction("Run the &edited kernel", &models.kernel, &KernelDocument::run)
        ->setShortcuts({{"Ctrl+Return"}, {"Ctrl+Enter"}});
    menu->addAction("&Stop", QKeySequence("Ctrl+."), menu, [&models] { models.stop(); });
    menu->addAction("Use the &built-in kernel", QKeySequence("Ctrl+B"), &models.kernel, &KernelDocument::useBuiltIn);
    menu->addSeparator();
    QAction* asOpenCv = menu->addAction("Launch as &OpenCV would", &models.workbench, [&models](bool isOn) {
        models.workbench.edit([&](Recipe& recipe) { recipe.asOpenCv = isOn; });
    });
    asOpenCv->setCheckable(true);
    offerForImagesOnly(asOpenCv, models.workbench);
    QObject::connect(&models.workbench, &Workbench::recipeChanged, asOpenCv,
                     [asOpenCv, &models] { asOpenCv->setChecked(models.workbench.recipe().asOpenCv); });
    menu->addAction("Start co&ld in a new window", &models.workbench, [&models] { startCold(models.workbench); });
}

void offerForImagesOnly(QAction* action, Workbench& workbench) {
    QObject::connect(&workbench, &Workbench::documentChanged, action,
                     [action, &workbench] { action->setVisible(!workbench.document().source.capture); });
}

} // namespace umatscope
