#include "gui/cache/CacheComparison.h"

#include "engine/platform/Error.h"
#include "gui/cli/CommandText.h"
#include "gui/core/ProductProgram.h"

#include <QJsonDocument>
#include <QProcess>
#include <QTemporaryDir>

namespace umatscope {
namespace {

QList<QJsonObject> runFresh(const Recipe& recipe, const QString& ourCache, const QString& driverCache,
                            const std::function<bool()>& isStopped) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : driverCacheVariables)
        environment.insert(name, driverCache);
    environment.insert("XDG_CACHE_HOME", driverCache);
    // Its compile would warm the driver up before the cold level is timed.
    environment.insert("UMATSCOPE_SKIP_SELF_TEST", "1");
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(productProgram(),
                  QStringList{"run", defaultSample, "--json", "--repeat", "2", "--cache-dir", ourCache} +
                      programOptions(recipe));
    while (process.state() != QProcess::NotRunning && !process.waitForFinished(50)) {
        if (isStopped && isStopped())
            process.kill();
    }
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0 ||
        process.error() == QProcess::FailedToStart) {
        const QString output = QString(process.readAllStandardError()).remove("umatscope: ").trimmed();
        throw Error("the comparison failed: " + (output.isEmpty() ? process.errorString() : output).toStdString());
    }
    QList<QJsonObject> runs;
    while (process.canReadLine())
        runs << QJsonDocument::fromJson(process.readLine()).object();
    return runs;
}

CacheLevel levelOf(const QJsonObject& run, const QString& origin, const QString& name, const QString& meaning) {
    if (run["program"].isNull())
        throw Error("the comparison needs an OpenCL device, and the host version has no programs");
    if (run["program"]["origin"] != origin)
        throw Error("the comparison failed: the level \"" + name.toStdString() + "\" could not be set up");
    const QJsonValue ms = run["ms"];
    return {name, meaning, ms["build"].toDouble() + ms["launch"].toDouble() + ms["download"].toDouble(),
            ms["build"].toDouble()};
}

} // namespace

CacheComparison compareCacheLevels(const Recipe& recipe, const std::function<bool()>& isStopped) {
    const QTemporaryDir folder;
    if (!folder.isValid())
        throw Error("the comparison needs a temporary folder: " + folder.errorString().toStdString());
    const auto run = [&](const char* ours, const char* drivers) {
        return runFresh(recipe, folder.filePath(ours), folder.filePath(drivers), isStopped);
    };

    const QJsonObject cold = run("ours", "driver").value(0);
    QList<CacheLevel> levels{levelOf(cold, "compiled", "cold", "both caches empty")};
    levels << levelOf(run("ours-empty", "driver").value(0), "compiled", "driver", "the driver's cache only");
    const QList<QJsonObject> warm = run("ours", "driver-empty");
    levels << levelOf(warm.value(0), "disk", "disk", "our disk cache only")
           << levelOf(warm.value(1), "memory", "memory", "our memory cache");
    return {cold["device"].toObject(), levels};
}

} // namespace umatscope
