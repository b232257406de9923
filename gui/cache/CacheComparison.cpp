#include "gui/cache/CacheComparison.h"

#include "engine/platform/Error.h"
#include "engine/recipe/CommandText.h"
#include "gui/core/Format.h"
#include "gui/core/ProductProgram.h"
#include "gui/core/files/Files.h"

#include <QProcess>
#include <QTemporaryDir>

namespace umatscope {
namespace {

std::vector<Json> runFresh(const Recipe& recipe, const QString& ourCache, const QString& driverCache,
                           const std::function<bool()>& isStopped) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : driverCacheVariables)
        environment.insert(name, driverCache);
    environment.insert("XDG_CACHE_HOME", driverCache);
    // Its compile would warm the driver up before the cold level is timed.
    environment.insert("UMATSCOPE_SKIP_SELF_TEST", "1");
    QProcess process;
    process.setProcessEnvironment(environment);
    QStringList arguments{"run", defaultSample, "--json", "--repeat", "2", "--cache-dir", ourCache};
    std::ranges::transform(programOptions(recipe), std::back_inserter(arguments), qs);
    process.start(productProgram(), arguments);
    while (process.state() != QProcess::NotRunning && !process.waitForFinished(50)) {
        if (isStopped && isStopped())
            process.kill();
    }
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0 ||
        process.error() == QProcess::FailedToStart) {
        const QString output = QString(process.readAllStandardError()).remove("umatscope: ").trimmed();
        throw Error("the comparison failed: " + (output.isEmpty() ? process.errorString() : output).toStdString());
    }
    std::vector<Json> runs;
    while (process.canReadLine())
        runs.push_back(Json::parse(process.readLine().toStdString()));
    return runs;
}

CacheLevel levelOf(const Json& run, const char* origin, const QString& name, const QString& meaning) {
    if (run["program"].is_null())
        throw Error("the comparison needs an OpenCL device, and the host version has no programs");
    if (run["program"]["origin"] != origin)
        throw Error("the comparison failed: the level \"" + name.toStdString() + "\" could not be set up");
    const Json& ms = run["ms"];
    return {name, meaning, ms["build"].get<double>() + ms["launch"].get<double>() + ms["download"].get<double>(),
            ms["build"].get<double>()};
}

} // namespace

CacheComparison compareCacheLevels(const Recipe& recipe, const std::function<bool()>& isStopped) {
    const QTemporaryDir folder;
    if (!folder.isValid())
        throw Error("the comparison needs a temporary folder: " + folder.errorString().toStdString());
    const auto run = [&](const char* ours, const char* drivers) {
        return runFresh(recipe, folder.filePath(ours), folder.filePath(drivers), isStopped);
    };

    const Json cold = run("ours", "driver").at(0);
    QList<CacheLevel> levels{levelOf(cold, "compiled", "cold", "both caches empty")};
    levels << levelOf(run("ours-empty", "driver").at(0), "compiled", "driver", "the driver's cache only");
    const std::vector<Json> warm = run("ours", "driver-empty");
    levels << levelOf(warm.at(0), "disk", "disk", "our disk cache only")
           << levelOf(warm.at(1), "memory", "memory", "our memory cache");
    return {cold["device"], levels};
}

} // namespace umatscope
